"""What the extension's pages and the command line show."""

from typing import Annotated

import msgspec
from msgspec import Meta, Raw

from catcron.engine.changes import Changes
from catcron.engine.connection import Connection
from catcron.engine.models.budgets import Budgets
from catcron.engine.results.handlers import as_listed
from catcron.engine.tasks.rows import Row, TaskRows
from catcron.engine.workers.markdown import render
from catcron.engine.workers.pool import Workers
from catcron.models.messages_format import read_stored
from catcron.protocol.messages import Message
from catcron.protocol.reasons import Reason, Why, text_and_reason
from catcron.protocol.results import ListedRun
from catcron.protocol.script_logs import LogLine
from catcron.protocol.structs import ById, Data, Encoded, Eventually, Params
from catcron.protocol.tasks import Label, Run, Task
from catcron.rpc.slices import Sliced
from catcron.scripts.registry import Registry
from catcron.store.reports import Group, Listing, Reports
from catcron.store.results import Wanted
from catcron.store.tables import Store
from catcron.store.tasks import TaskTable
from catcron.tasks.callers import Caller
from catcron.tasks.catalog import Catalog
from catcron.tasks.clock import Clock

SUMMARY_TASKS = 5
SPENDERS_CHECKED = 100


class TableQuery(Params):
    search: Annotated[str, Meta(max_length=1000)] = ""
    offset: Annotated[int, Meta(ge=0, le=10**9)] = 0
    limit: Annotated[int, Meta(ge=1, le=1000)] = 50
    language: Label = "en"
    group: Group = "all"
    # Just this task's row, in place of a search.
    task_id: str | None = None
    # Just this script's tasks, likewise.
    script_id: str | None = None
    # Long tasks are cut short once the answer is large.
    abridge: bool = False


class NamesQuery(Params):
    limit: Annotated[int, Meta(ge=1, le=1000)]
    # A task to include, even if it is past the limit.
    also: str | None = None


class Table(Data):
    total: int
    rows: list[Row]
    total_today: int
    daily_token_limit: int
    # Why no model is called today, if a limit on all tasks together is spent.
    limit_spent: str | None = None
    limit_reason: Reason | None = None


class Selection(Data):
    """The first tasks of a group, and the size of the whole group."""

    total: int
    tasks: list[Task]


class Summary(Data):
    upcoming: Selection
    failing: Selection
    waiting: Selection
    # Those that have spent their own daily limit.
    spent: Selection
    running: Selection
    # The results that are unread, apart from failures, and the newest of them.
    unread: int
    newest_unread: list[ListedRun]
    limit_spent: str | None = None
    limit_reason: Reason | None = None


class RunDetail(Data):
    run: Run
    messages: list[Encoded[Message]]
    result_html: str | None = None
    # What the task's script wrote while the run went on.
    log: list[LogLine] = []
    # `run.toSteps` has something to work from.
    has_trail: bool = False


def table(
    params: TableQuery, reports: Reports, task_rows: TaskRows, budgets: Budgets, tasks: TaskTable
) -> Sliced[Table]:
    if params.script_id is not None:
        total = tasks.count(params.script_id)
        ids = reports.of_script(params.script_id, params.limit, params.offset)
        rows = yield from task_rows.rows(ids, params.language, params.abridge)
    elif params.task_id is None:
        page = params.limit, params.offset, params.search.strip()
        total, ids = yield from task_rows.find(params.group, *page)
        rows = yield from task_rows.rows(ids, params.language, params.abridge)
    else:
        rows = yield from task_rows.rows([params.task_id], params.language)
        total = len(rows)
    limit = text_and_reason(budgets.shared_refusal())
    return Table(total, rows, budgets.tokens_today(), budgets.daily_token_limit, *limit)


def summary(store: Store, task_rows: TaskRows, budgets: Budgets, clock: Clock) -> Sliced[Summary]:
    def first_of(listing: Listing) -> Sliced[Selection]:
        total, ids = yield from task_rows.find(listing, SUMMARY_TASKS)
        return Selection(total, [it.task for it in map(store.tasks.get, ids) if it])

    upcoming = yield from first_of("upcoming")
    # A pending try also wakes a task, ahead of the time that is shown for it.
    upcoming.tasks.sort(key=lambda task: task.nextruntime or 0)
    failing = yield from first_of("failing")
    waiting = yield from first_of("waiting")
    shared = budgets.shared_refusal()
    spenders = [] if shared else store.reports.top_spenders(clock.today(), SPENDERS_CHECKED)
    spent = [
        row.task for row in (yield from task_rows.rows(spenders, abridge=True)) if row.limit_spent
    ]
    selection = Selection(len(spent), spent[:SUMMARY_TASKS])
    running = yield from first_of("running")
    unread = store.results.count_unread(), (yield from _newest_unread(store))
    return Summary(
        upcoming, failing, waiting, selection, running, *unread, *text_and_reason(shared)
    )


def _newest_unread(store: Store) -> Sliced[list[ListedRun]]:
    newest: list[ListedRun] = []
    for batch in store.results.find(Wanted(unread=True, status="success")):
        runs = (store.runs.get(each.run_id) for each in batch[: SUMMARY_TASKS - len(newest)])
        for run in filter(None, runs):
            newest.append(listed := as_listed(run, store.reports, is_read=False))
            listed.result = listed.data = listed.steps = None  # Its line is enough.
        if len(newest) == SUMMARY_TASKS:
            break
        yield
    return newest


def names(params: NamesQuery, reports: Reports) -> list[tuple[str, str]]:
    """Ids and names, to choose from."""
    batches = reports.entries(reports.members("all", [], params.limit))
    found = {each.id: each.name for batch in batches for each in batch}
    if params.also and (name := reports.name_of(params.also)):
        found[params.also] = name
    return sorted(found.items(), key=lambda pair: pair[1].casefold())


def dismiss(params: ById, caller: Caller, catalog: Catalog) -> None:
    catalog.dismiss(caller, params.id)


def run(
    params: ById, store: Store, workers: Workers, registry: Registry
) -> Sliced[Eventually[RunDetail]]:
    found = store.runs.get(params.id)
    if found is None:
        raise Why.noRun.error(params.id, at="id")
    detail = RunDetail(found, [], has_trail=store.trails.has(found.id))
    record = store.tasks.get(found.task_id)
    if record and found.starttime and (script := registry.find(record.task.script_id)):
        detail.log = store.logs.between(script, found.starttime, found.endtime)
    for stored in store.runs.transcript(found.id):
        # Encoded here, a message at a time, and not all at once with the answer.
        detail.messages.append(Raw(msgspec.json.encode(read_stored(stored))))
        yield
    return _with_html(detail, found.result, workers) if found.result else detail


async def _with_html(detail: RunDetail, result: str, workers: Workers) -> RunDetail:
    detail.result_html = await render(workers, result)
    return detail


def watch_changes(connection: Connection, changes: Changes) -> None:
    changes.watch(connection)
