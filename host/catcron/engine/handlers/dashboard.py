"""What the extension's pages and the command line show."""

from collections import Counter
from datetime import timedelta
from typing import Annotated

from msgspec import Meta, Raw

from catcron import paths
from catcron.engine.call import ById, Call, Nothing
from catcron.engine.markdown import render
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.messages import Data, Params
from catcron.protocol.scripts import Script
from catcron.protocol.tasks import Label, Run, Status, Task
from catcron.store.reports import Group
from catcron.store.usage import DAYS_KEPT
from catcron.tasks.describe import describe

OUTCOMES_IN_STRIP = 12
SUMMARY_TASKS = 5


class Table(Params):
    search: Annotated[str, Meta(max_length=1000)] = ""
    offset: Annotated[int, Meta(ge=0, le=10**9)] = 0
    limit: Annotated[int, Meta(ge=1, le=1000)] = 50
    language: Label = "en"
    group: Group = "all"
    # Just this task's row, in place of a search.
    task_id: str | None = None


class Row(Data):
    task: Task
    schedule: str
    # Newest first.
    recent: list[Status]
    tokens_today: int
    script_name: str | None = None
    script_disabled: bool = False
    # Of the run that has not ended, if there is one.
    open_status: Status | None = None


class RunDetail(Data):
    run: Run
    transcript: list[Raw]
    result_html: str | None = None


class UsageQuery(Params):
    days: Annotated[int, Meta(ge=1, le=DAYS_KEPT)] = 30
    task_id: str | None = None


def table(call: Call, params: Table) -> object:
    store = call.engine.store
    if params.task_id is None:
        text = params.search.strip()
        selection = store.reports.search(text, params.offset, params.limit, params.group)
    else:
        selection = store.reports.only(params.task_id)
    return {
        "total": selection.total,
        "rows": [_row(call, task, params.language) for task in selection.tasks],
        "totalToday": store.usage.total(call.engine.clock.today()),
        "dailyTokenLimit": call.engine.settings.current().daily_token_limit,
    }


def summary(call: Call, params: Nothing) -> object:
    reports = call.engine.store.reports
    return {
        "upcoming": reports.upcoming(SUMMARY_TASKS),
        "failing": reports.failing(SUMMARY_TASKS),
        "waiting": reports.waiting_for_page(SUMMARY_TASKS),
    }


def run(call: Call, params: ById) -> RunDetail:
    runs = call.engine.store.runs
    found = runs.get(params.id)
    if found is None:
        raise CatcronError("notFound", f"id: there is no run “{clip(params.id)}”")
    return RunDetail(found, runs.transcript(found.id), found.result and render(found.result))


def usage(call: Call, params: UsageQuery) -> object:
    today, spent = call.engine.clock.today(), call.engine.store.usage
    days = [today - timedelta(days=back) for back in reversed(range(params.days))]
    rows = spent.since(days[0], params.task_id)
    totals: Counter[str] = Counter()
    for row in rows:
        totals[row.day] += row.total
    return {
        "today": today,
        "totalToday": spent.total(today),
        "dailyTokenLimit": call.engine.settings.current().daily_token_limit,
        "rows": rows,
        "days": [{"day": day, "total": totals[str(day)]} for day in days],
    }


def watch_changes(call: Call, params: Nothing) -> None:
    call.session.watches_changes = True


def status(call: Call, params: Nothing) -> object:
    engine, browsers = call.engine, call.engine.browsers.attached
    troubles = {"settingsError": engine.settings.mistake(), "schedulerError": engine.ticker.failure}
    return {
        "home": paths.home(),
        "tasks": engine.store.tasks.count(),
        "scripts": len(engine.registry.all()),
        "running": engine.scheduler.running,
        "browsers": [session.browser for session in browsers],
        "userScriptsOff": [each.browser for each in browsers if not each.allows_user_scripts],
        **{name: message for name, message in troubles.items() if message},
    }


def _row(call: Call, task: Task, language: str) -> Row:
    store, script = call.engine.store, call.engine.registry.find(task.script_id)
    return Row(
        task,
        describe(task.crontab, language),
        store.reports.recent_statuses(task.id, OUTCOMES_IN_STRIP),
        store.usage.total(call.engine.clock.today(), task.id),
        _name_in(language, script) if script else None,
        script is not None and not script.enabled,
        store.reports.open_status(task.id),
    )


def _name_in(language: str, script: Script) -> str:
    return script.names.get(language.lower()) or script.names.get(language[:2]) or script.name
