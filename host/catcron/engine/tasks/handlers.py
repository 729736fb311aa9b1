"""`CAT.agent.task`."""

from collections.abc import Coroutine
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import asdict

from catcron.engine.browser.context import Context
from catcron.engine.connection import Connection
from catcron.engine.files.folders import Folders
from catcron.engine.tasks.results import Results
from catcron.engine.ticker import Ticker
from catcron.models.search import search_warning
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.exposure import Exposure, Powers
from catcron.protocol.reasons import Why, Words, texts
from catcron.protocol.structs import ById, Eventually, Params
from catcron.protocol.tasks import Label, Named, Prompt, Run, Task
from catcron.rpc.answers import LongList
from catcron.rpc.slices import Sliced
from catcron.scripts import exposure, grants
from catcron.scripts.registry import Registry
from catcron.store.folder_names import own_folder
from catcron.store.runs import RunTable
from catcron.store.settings import SettingsFile
from catcron.store.tasks import TaskTable
from catcron.tasks.callers import Caller
from catcron.tasks.catalog import Catalog
from catcron.tasks.options.dead_ends import tells_nobody
from catcron.tasks.scheduler import Scheduler


class Update(ById):
    changes: dict[str, Any]
    # The task's `updatetime` when the user saw it, so that they approve nothing unseen.
    seen: int | None = None


class RunWithInput(ById):
    input: Prompt | None = None


class ListRuns(ById):
    limit: Annotated[int, Meta(ge=0)] | None = None


class ByListener(Params):
    listener_id: int


class Reference(Params):
    reference: Label


class CheckedTask(Task, kw_only=True):
    # Why its runs will fail, or go unheard, as things stand.
    warnings: list[str] = []
    warning_reasons: list[Words] = []


def create(
    params: dict[str, Any], caller: Caller, catalog: Catalog, file: SettingsFile, registry: Registry
) -> CheckedTask:
    return _with_warnings(catalog.create(caller, params), file, registry)


def list_all(caller: Caller, tasks: TaskTable) -> LongList[Task]:
    return LongList(tasks.listing(caller.keeper))


def get(params: ById, caller: Caller, catalog: Catalog) -> Task | None:
    record = catalog.find(caller, params.id)
    return record.task if record else None


def update(
    params: Update, caller: Caller, catalog: Catalog, file: SettingsFile, registry: Registry
) -> CheckedTask:
    if params.seen not in (None, catalog.require(caller, params.id).task.updatetime):
        raise Why.changedUnseen.error()
    return _with_warnings(catalog.update(caller, params.id, params.changes), file, registry)


def remove(
    params: ById, caller: Caller, catalog: Catalog, folders: Folders
) -> Sliced[Eventually[bool]]:
    if (record := catalog.find_to_change(caller, params.id)) is None:
        return False
    yield from catalog.removal.remove_history(params.id)
    was_there = catalog.remove(caller, params.id)

    async def remove_files() -> bool:
        await folders.remove(own_folder(params.id))
        return was_there

    return was_there if record.task.script_id else remove_files()


def run_now(params: RunWithInput, caller: Caller, catalog: Catalog) -> None:
    catalog.run_now(caller, params.id, params.input)


def run(
    params: RunWithInput, caller: Caller, context: Context, catalog: Catalog, results: Results
) -> Coroutine[Any, Any, Run]:
    return results.once_ended(catalog.run_now(caller, params.id, params.input), context)


def cancel(params: ById, caller: Caller, catalog: Catalog, scheduler: Scheduler) -> bool:
    return scheduler.cancel(catalog.require(caller, params.id))


def list_runs(params: ListRuns, caller: Caller, catalog: Catalog, runs: RunTable) -> LongList[Run]:
    catalog.require(caller, params.id)
    return LongList(runs.listing(params.id, 50 if params.limit is None else params.limit))


def add_listener(
    params: ById,
    caller: Caller,
    context: Context,
    catalog: Catalog,
    registry: Registry,
    scheduler: Scheduler,
    ticker: Ticker,
) -> int:
    if catalog.require(caller, params.id).task.mode != "event":
        raise CatcronError("invalidParams", "id: only a task whose mode is event has listeners")
    script = registry.find(caller.script_id)
    ticker.wake()
    shares_work_tab = script is not None and grants.DOM in script.grants
    return scheduler.listeners.add(context, params.id, shares_work_tab)


def add_result_listener(
    params: ById, caller: Caller, context: Context, catalog: Catalog, results: Results
) -> int:
    return results.add_listener(context, catalog.require(caller, params.id).task.id)


def remove_listener(
    params: ByListener, context: Context, scheduler: Scheduler, results: Results
) -> None:
    scheduler.listeners.remove(context, params.listener_id)
    scheduler.tool_servers.remove(context, params.listener_id)
    results.listeners.remove(context, params.listener_id)


def become_assistant(params: Named, connection: Connection) -> None:
    """For the rest of the connection, with no way back."""
    connection.caller = Caller("assistant", assistant=clip(params.name))


def resolve(params: Reference, catalog: Catalog) -> Task:
    return catalog.resolve(params.reference)


def _with_warnings(task: Task, file: SettingsFile, registry: Registry) -> CheckedTask:
    """A script's are also put on its card, since it will hardly show them itself."""
    warning = search_warning(file.current(), task) if task.skills else None
    if warning and (script := registry.find(task.script_id)):
        registry.warn(script, warning)
    warnings: list[Words] = [warning] if warning else []
    # A script may be listening for the results.
    if task.script_id is None and tells_nobody(task):
        warnings.append(Why.tellsNobody())
    return CheckedTask(**asdict(task), warnings=texts(warnings), warning_reasons=warnings)


class Draft(Params):
    options: Powers


def serve_tools(
    params: ById,
    caller: Caller,
    context: Context,
    catalog: Catalog,
    scheduler: Scheduler,
    ticker: Ticker,
) -> int:
    if not catalog.require(caller, params.id).task.tools:
        raise CatcronError("invalidParams", "id: the task has no tools to serve")
    ticker.wake()
    return scheduler.tool_servers.add(context, params.id)


def exposure_of(params: Draft, registry: Registry) -> Exposure | None:
    return exposure.of_task(params.options, registry)
