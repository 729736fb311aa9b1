"""The tools of one turn, from all its toolsets. A call that fails becomes an error result."""

import logging
from collections.abc import Iterable

import msgspec

from catcron.agent.toolsets import Toolset
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.messages import Content, Text, ToolCall, ToolResult, ToolSpec
from catcron.text import map_strings, well_formed

log = logging.getLogger(__name__)


class Toolbox:
    def __init__(self, toolsets: Iterable[Toolset]) -> None:
        self._toolsets = list(toolsets)
        self._owners: dict[str, Toolset] = {}

    def specs(self) -> list[ToolSpec]:
        """For the next request. Of two tools with one name, the earlier toolset's is offered."""
        specs: dict[str, ToolSpec] = {}
        for toolset in self._toolsets:
            for spec in toolset.list():
                if specs.setdefault(spec.name, spec) is spec:
                    self._owners[spec.name] = toolset
        return [*specs.values()]

    def use(self, call: ToolCall) -> ToolResult:
        if call.name not in self._owners:
            return failed(call, f"there is no tool “{clip(call.name)}”")
        if call.malformed is not None:
            return failed(call, "Not run: its arguments are not a whole JSON object.")
        try:
            parts = self._owners[call.name].call(call.name, call.arguments)
        except CatcronError as error:
            return failed(call, str(error))
        except Exception as error:
            log.exception("the tool %s failed", call.name)
            return failed(call, str(CatcronError.from_bug(error)))
        cleaned = map_strings(msgspec.to_builtins(list(parts)), well_formed)
        return ToolResult(call.id, msgspec.convert(cleaned, list[Content]))


def failed(call: ToolCall, problem: str) -> ToolResult:
    return ToolResult(call.id, [Text(well_formed(clip(problem, 1000)))], is_error=True)
