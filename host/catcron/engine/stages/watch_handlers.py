"""Picking and trying a watch, showing what a run of one found, and mending one that has stopped."""

from msgspec.structs import replace

from catcron.engine.stages.watch_reader import WatchReader
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.watch import DescribePick
from catcron.protocol.reasons import Why
from catcron.protocol.structs import ById, Encoded, Params
from catcron.protocol.targets import Doubt, Target
from catcron.protocol.tasks import Task
from catcron.protocol.watch import Preview, Proposal, ShownChange, Suggestion, Watch
from catcron.store.doubts import DoubtTable
from catcron.store.runs import ChangeTable
from catcron.tasks.callers import Caller
from catcron.tasks.catalog import Catalog
from catcron.tasks.options.watch import check_watch, require_address


class OfWatch(Params):
    watch: Watch


class Mend(ById):
    # Absent for the whole page.
    target: Target | None = None


async def preview(params: OfWatch, caller: Caller, reader: WatchReader) -> Preview:
    if caller.kind != "user" and params.watch.browser:
        raise Why.previewNotApproved.error(at="watch.browser")
    require_address(params.watch)
    check_watch(params.watch)
    return (await reader.preview(params.watch)).preview


async def suggest(params: OfWatch, reader: WatchReader) -> Suggestion:
    require_address(params.watch)
    check_watch(params.watch)
    return await reader.suggest(params.watch)


async def describe(params: DescribePick, reader: WatchReader) -> Proposal:
    return await reader.run(params)


def change(params: ById, changes: ChangeTable) -> Encoded[ShownChange] | None:
    return changes.get(params.id)


def doubt(params: ById, doubts: DoubtTable) -> Doubt | None:
    return doubts.get(params.id)


async def mend(params: Mend, caller: Caller, catalog: Catalog, reader: WatchReader) -> Task:
    task = catalog.require(caller, params.id).task
    if task.watch is None:
        raise CatcronError("invalidParams", "id: the task has no watch")
    watch = replace(task.watch, selector=None, path=None, target=params.target)
    check_watch(watch)
    if task.keeper is None and watch.url and not watch.browser and reader.browsers.any_open():
        try:
            await reader.preview(watch)
        except CatcronError as error:  # The new design may draw the part with a script.
            watch.browser = True if error.code == "notFound" else watch.browser
    task = catalog.repoint_watch(caller, task.id, watch)
    if not task.steps:  # Those may have effects, so the user says when.
        catalog.run_now(caller, task.id)
    return task
