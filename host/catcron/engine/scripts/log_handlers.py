"""Writing and reading a script's log."""

import logging
from typing import Annotated

from msgspec import Meta

from catcron.protocol.errors import clip
from catcron.protocol.script_logs import Level, LogLine
from catcron.protocol.scripts import Script
from catcron.protocol.structs import ById, Params
from catcron.scripts.registry import Registry
from catcron.scripts.values import Values
from catcron.store.script_logs import LINE_CHARACTERS, LINES_KEPT, LogTable

# More would hold the engine up. A page sends a longer list in parts.
MAX_LINES_A_CALL = 100

log = logging.getLogger(__name__)

Count = Annotated[int, Meta(ge=0, le=2**53)]


class Written(Params):
    # The page's, since lines wait there to be sent together.
    time: Count
    level: Level
    message: Annotated[str, Meta(max_length=2 * LINE_CHARACTERS)]
    from_gm_log: bool = False


class ManyLines(Params):
    lines: Annotated[list[Written], Meta(min_length=1, max_length=MAX_LINES_A_CALL)]
    # How many the page has left out before these.
    dropped: Count = 0


class Tail(ById):
    after: Count = 0
    limit: Annotated[int, Meta(ge=1, le=LINES_KEPT)] = LINES_KEPT


def write(params: ManyLines, script: Script, values: Values, table: LogTable) -> None:
    if params.dropped:
        gap = f"{params.dropped} lines were left out, because they came too fast"
        params.lines.insert(0, Written(params.lines[0].time, "warn", gap))
    for line in params.lines:
        line.message = values.redactor(script).start_of(line.message)
        if line.from_gm_log and "GM_log" in script.grants:
            log.info("script %r: %r", clip(script.name), clip(line.message, LINE_CHARACTERS))
    table.add(script, [(line.time, line.level, line.message) for line in params.lines])


def read(params: Tail, registry: Registry, table: LogTable) -> list[LogLine]:
    return table.after(registry.require(params.id), params.after, params.limit)
