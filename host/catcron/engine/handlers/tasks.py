"""`CAT.agent.task`."""

from typing import Annotated, Any

from msgspec import Meta

from catcron.engine.browser.context import Context
from catcron.engine.ticker import Ticker
from catcron.protocol.errors import CatcronError
from catcron.protocol.structs import ById, Encoded, Params
from catcron.protocol.tasks import Label, Run, Task
from catcron.scripts import grants
from catcron.scripts.registry import Registry
from catcron.store.runs import RunTable
from catcron.store.tasks import TaskTable
from catcron.tasks.catalog import Caller, Catalog
from catcron.tasks.listeners import Listeners
from catcron.tasks.manual_runs import ManualRuns
from catcron.tasks.scheduler import Scheduler


class Update(ById):
    changes: dict[str, Any]


class ListRuns(ById):
    limit: Annotated[int, Meta(ge=0)] | None = None


class ByListener(Params):
    listener_id: int


class Reference(Params):
    reference: Label


def create(params: dict[str, Any], caller: Caller, catalog: Catalog) -> Task:
    return catalog.create(caller, params)


def list_all(caller: Caller, tasks: TaskTable) -> Encoded[list[Task]]:
    return tasks.listing(caller.script_id)


def get(params: ById, caller: Caller, catalog: Catalog) -> Task | None:
    record = catalog.find(caller, params.id)
    return record.task if record else None


def update(params: Update, caller: Caller, catalog: Catalog) -> Task:
    return catalog.update(caller, params.id, params.changes)


def remove(params: ById, caller: Caller, catalog: Catalog) -> bool:
    return catalog.remove(caller, params.id)


def run_now(
    params: ById, caller: Caller, catalog: Catalog, manual_runs: ManualRuns, scheduler: Scheduler
) -> None:
    record = catalog.require(caller, params.id)
    if caller.script_id and record.task.mode == "internal":
        manual_runs.admit(caller.script_id)
    scheduler.run_now(record)


def cancel(params: ById, caller: Caller, catalog: Catalog, scheduler: Scheduler) -> bool:
    return scheduler.cancel(catalog.require(caller, params.id))


def list_runs(params: ListRuns, caller: Caller, catalog: Catalog, runs: RunTable) -> list[Run]:
    catalog.require(caller, params.id)
    return runs.newest(params.id, 50 if params.limit is None else params.limit)


def add_listener(
    params: ById,
    caller: Caller,
    context: Context,
    catalog: Catalog,
    registry: Registry,
    listeners: Listeners,
    ticker: Ticker,
) -> int:
    if catalog.require(caller, params.id).task.mode != "event":
        raise CatcronError("invalidParams", "id: only a task whose mode is event has listeners")
    script = registry.find(caller.script_id)
    ticker.wake()
    return listeners.add(context, params.id, script is not None and grants.DOM in script.grants)


def remove_listener(params: ByListener, context: Context, listeners: Listeners) -> None:
    listeners.remove(context, params.listener_id)


def resolve(params: Reference, catalog: Catalog) -> Task:
    return catalog.resolve(params.reference)
