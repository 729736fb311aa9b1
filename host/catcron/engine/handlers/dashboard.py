"""What the extension's pages and the command line show."""

from typing import Annotated, Any

from msgspec import Meta

from catcron.engine.changes import Changes
from catcron.engine.connection import Connection
from catcron.engine.markdown import render
from catcron.engine.runs.budgets import Budgets
from catcron.engine.task_rows import Row, TaskRows
from catcron.models.messages_format import read_step, write_message
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.messages import Message
from catcron.protocol.structs import ById, Data, Params
from catcron.protocol.tasks import Label, Run
from catcron.store.reports import Group, Reports, Selection
from catcron.store.runs import RunTable

SUMMARY_TASKS = 5


class TableQuery(Params):
    search: Annotated[str, Meta(max_length=1000)] = ""
    offset: Annotated[int, Meta(ge=0, le=10**9)] = 0
    limit: Annotated[int, Meta(ge=1, le=1000)] = 50
    language: Label = "en"
    group: Group = "all"
    # Just this task's row, in place of a search.
    task_id: str | None = None


class Table(Data):
    total: int
    rows: list[Row]
    total_today: int
    daily_token_limit: int


class Summary(Data):
    upcoming: Selection
    failing: Selection
    waiting: Selection


class RunDetail(Data):
    run: Run
    messages: list[Message]
    # The same, as Messages API messages.
    transcript: list[dict[str, Any]]
    result_html: str | None = None


def table(params: TableQuery, reports: Reports, task_rows: TaskRows, budgets: Budgets) -> Table:
    if params.task_id is None:
        found = reports.search(params.search.strip(), params.offset, params.limit, params.group)
    else:
        found = reports.only(params.task_id)
    rows = [task_rows.row(task, params.language) for task in found.tasks]
    return Table(found.total, rows, budgets.tokens_today(), budgets.daily_token_limit)


def summary(reports: Reports) -> Summary:
    return Summary(
        reports.upcoming(SUMMARY_TASKS),
        reports.failing(SUMMARY_TASKS),
        reports.waiting_for_page(SUMMARY_TASKS),
    )


def run(params: ById, runs: RunTable) -> RunDetail:
    found = runs.get(params.id)
    if found is None:
        raise CatcronError("notFound", f"id: there is no run “{clip(params.id)}”")
    messages = [read_step(step) for step in runs.transcript(found.id)]
    transcript = [write_message(message) for message in messages]
    return RunDetail(found, messages, transcript, found.result and render(found.result))


def watch_changes(connection: Connection, changes: Changes) -> None:
    changes.watch(connection)
