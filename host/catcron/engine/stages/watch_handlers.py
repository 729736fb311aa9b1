"""Trying a watch before it is a task, and showing what a run of one found."""

from catcron.engine.stages.watch import Watches
from catcron.protocol.structs import ById, Encoded, Params
from catcron.protocol.watch import Preview, ShownChange, Suggestion, Watch
from catcron.store.runs import ChangeTable
from catcron.tasks.options.watch import check_watch


class OfWatch(Params):
    watch: Watch


async def preview(params: OfWatch, watches: Watches) -> Preview:
    check_watch(params.watch)
    return (await watches.preview(params.watch)).preview


async def suggest(params: OfWatch, watches: Watches) -> Suggestion:
    check_watch(params.watch)
    return await watches.suggest(params.watch)


def change(params: ById, changes: ChangeTable) -> Encoded[ShownChange] | None:
    return changes.get(params.id)
