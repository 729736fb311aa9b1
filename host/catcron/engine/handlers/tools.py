"""Serving a task's own tools, and the warning about what a task's tools add up to."""

from catcron.engine.browser.context import Context
from catcron.engine.ticker import Ticker
from catcron.protocol.errors import CatcronError
from catcron.protocol.exposure import Exposure, Powers
from catcron.protocol.structs import ById, Params
from catcron.scripts import exposure
from catcron.scripts.registry import Registry
from catcron.tasks.callers import Caller
from catcron.tasks.catalog import Catalog
from catcron.tasks.scheduler import Scheduler


class Draft(Params):
    options: Powers


def serve(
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
