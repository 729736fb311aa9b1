"""What tasks have spent."""

import asyncio
from datetime import date, timedelta
from typing import Annotated

from msgspec import UNSET, Meta

from catcron.engine.models.budgets import Budgets
from catcron.engine.workers.pool import Workers
from catcron.protocol.jobs.models import PriceRuns
from catcron.protocol.reasons import Why
from catcron.protocol.structs import Data, Params
from catcron.protocol.tasks import COST_DIGITS, Crontab, Instant, Label, Run, Usage
from catcron.rpc.slices import Sliced
from catcron.spreadsheet import csv_line
from catcron.store.runs import RunTable
from catcron.store.settings import SettingsFile
from catcron.store.usage import DAYS_KEPT, DayUsage, UsageTable
from catcron.tasks.clock import DAY_MS, YEAR_3000, Clock
from catcron.tasks.schedules import read_schedule

RUNS_AVERAGED = 30
DENSE_SLOTS = 500
# Every minute of a week.
MOST_SLOTS_COUNTED = 10_100
SLOTS_IN_A_SLICE = 20
PRICING_SECONDS = 30


class UsageQuery(Params):
    days: Annotated[int, Meta(ge=1, le=DAYS_KEPT)] = 30
    task_id: str | None = None


class Estimate(Params):
    crontab: Crontab
    timezone: Label | None = None
    # Whose past runs to go by.
    task_id: str | None = None
    # The model to price them at. Empty means the default.
    model_id: str | None = None
    until: Instant | None = None


class DayTotal(Data):
    day: date
    total: int
    # In US dollars, of the tokens whose price is known.
    known_cost: float
    # Some of the day's tokens have no known price.
    unpriced: bool


class UsageReport(Data):
    today: date
    total_today: int
    daily_token_limit: int
    rows: list[DayUsage]
    days: list[DayTotal]
    known_cost_today: float
    known_cost_this_month: float
    daily_cost_limit: float | None = None
    monthly_cost_limit: float | None = None


class Month(Data):
    """The next 30 days."""

    runs: int
    # How many past runs the figures below go by. With none, they are absent.
    based_on: int
    tokens: int | None = None
    cost: float | None = None


def by_day(params: UsageQuery, usage: UsageTable, budgets: Budgets, clock: Clock) -> UsageReport:
    today = clock.today()
    dates = [today - timedelta(days=back) for back in reversed(range(params.days))]
    days = {str(day): DayTotal(day, 0, 0.0, False) for day in dates}
    rows = usage.since(dates[0], params.task_id)
    for row in rows:
        if day := days.get(row.day):
            day.total += row.total
            day.known_cost = round(day.known_cost + row.known_cost, COST_DIGITS)
            day.unpriced |= row.usage.cost is UNSET
    return UsageReport(
        today=today,
        total_today=budgets.tokens_today(),
        daily_token_limit=budgets.daily_token_limit,
        rows=rows,
        days=list(days.values()),
        known_cost_today=budgets.cost_today(),
        known_cost_this_month=budgets.cost_this_month(),
        daily_cost_limit=budgets.cost_limits.daily,
        monthly_cost_limit=budgets.cost_limits.monthly,
    )


def as_csv(params: UsageQuery, usage: UsageTable, clock: Clock) -> Sliced[str]:
    """A cost that is not known is left empty."""
    lines = [csv_line(["day", "task", "tokens", "dollars"])]
    for row in usage.since(clock.today() - timedelta(days=params.days - 1), params.task_id):
        cost = None if row.usage.cost is UNSET else row.known_cost
        lines.append(csv_line([row.day, row.name, row.total, cost]))
        yield
    return "".join(lines)


async def estimate(
    params: Estimate, runs: RunTable, clock: Clock, settings: SettingsFile, workers: Workers
) -> Month:
    """With `model_id`, "" for the default, earlier runs are priced at that, without searches."""
    slots = await _slots_in_a_month(params, clock)
    latest = runs.newest(params.task_id, RUNS_AVERAGED) if params.task_id else []
    # A watch that found no change counts, at no cost. A run that was offline says nothing.
    counted = [
        run
        for run in latest
        if run.endtime and ((run.usage and run.usage.total) or _found_no_change(run))
    ]
    spent = [run.usage or Usage() for run in counted]
    whole = sum(spent, Usage())
    if not whole.total:
        return Month(slots, 0)
    cost = None if whole.cost is UNSET else whole.cost
    model_id = params.model_id or settings.current().default_model
    used = {run.model_id for run in counted if run.usage and run.usage.total}
    if params.model_id is not None and (used != {model_id} or cost is None):
        cost = await workers.run(PriceRuns(settings.current(), model_id, spent), PRICING_SECONDS)
    cost = None if cost is None else cost * slots / len(spent)
    return Month(slots, len(spent), whole.total * slots // len(spent), cost)


def _found_no_change(run: Run) -> bool:
    return Why.unchanged.matches(run.reason)


async def _slots_in_a_month(params: Estimate, clock: Clock) -> int:
    """A dense schedule is counted for a week, or to a limit, and scaled up."""
    schedule, zone = read_schedule(params.crontab), clock.zone_named(params.timezone)
    time = start = clock.now()
    span = min(30 * DAY_MS, (params.until or YEAR_3000) - start)
    for count in range(MOST_SLOTS_COUNTED):
        slot = schedule.slot_after(time, zone, start)
        if slot is None or slot > start + span:
            return count
        if count >= DENSE_SLOTS and time <= start + 7 * DAY_MS < slot:
            return count * span // (7 * DAY_MS)
        time = slot
        if count % SLOTS_IN_A_SLICE == 0:
            await asyncio.sleep(0)
    return MOST_SLOTS_COUNTED * span // (time - start)
