"""What tasks have spent."""

from collections import Counter
from datetime import date, timedelta
from typing import Annotated

from msgspec import Meta

from catcron.engine.runs.budgets import Budgets
from catcron.protocol.structs import Data, Params
from catcron.store.usage import DAYS_KEPT, DayUsage, UsageTable
from catcron.tasks.clock import Clock


class UsageQuery(Params):
    days: Annotated[int, Meta(ge=1, le=DAYS_KEPT)] = 30
    task_id: str | None = None


class DayTotal(Data):
    day: date
    total: int


class UsageReport(Data):
    today: date
    total_today: int
    daily_token_limit: int
    rows: list[DayUsage]
    days: list[DayTotal]


def by_day(params: UsageQuery, usage: UsageTable, budgets: Budgets, clock: Clock) -> UsageReport:
    today = clock.today()
    days = [today - timedelta(days=back) for back in reversed(range(params.days))]
    rows = usage.since(days[0], params.task_id)
    totals: Counter[str] = Counter()
    for row in rows:
        totals[row.day] += row.total
    each_day = [DayTotal(day, totals[str(day)]) for day in days]
    return UsageReport(today, budgets.tokens_today(), budgets.daily_token_limit, rows, each_day)
