"""The tools of one turn, from all its toolsets. A call that fails becomes an error result."""

import logging
import re
from collections.abc import Iterable

import msgspec

from catcron.agent.toolsets import Toolset
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.messages import (
    Content,
    Part,
    Text,
    ToolCall,
    ToolResult,
    ToolSpec,
    as_text,
    of_kind,
)
from catcron.text import map_strings, well_formed

_JSON_NAME = re.compile(r"""["'](?:name|tool|function)["']\s*:\s*["']([\w-]+)["']""")
_JSON_ARGUMENTS = re.compile(r"""["'](?:arguments|parameters|args|input)["']\s*:""")
# The markup of Qwen, Llama, Claude, Mistral and gpt-oss, and a line of Python.
_MARKED_NAME = re.compile(
    r"""(?:<function=|<invoke name="|\[TOOL_CALLS\]\s*|to=functions\.|<tool_call>\s*)([\w-]+)"""
    r"|^\[?([\w-]+)\((?:\w+ ?=|[{\"')])",
    re.MULTILINE,
)

log = logging.getLogger(__name__)


class Toolbox:
    def __init__(self, toolsets: Iterable[Toolset]) -> None:
        self._toolsets = list(toolsets)
        self._offered: dict[str, tuple[ToolSpec, Toolset]] = {}
        self._has_reached = False
        self._outside_failures: list[CatcronError] = []

    @property
    def unreached(self) -> list[CatcronError]:
        """Why each call that reaches outside failed. Empty once any such call has worked."""
        return [] if self._has_reached else self._outside_failures

    def specs(self) -> list[ToolSpec]:
        """For the next request. Of two tools with one name, the earlier toolset's is offered."""
        self._offered = {}
        for toolset in self._toolsets:
            for spec in toolset.list():
                self._offered.setdefault(spec.name, (spec, toolset))
        return [spec for spec, _ in self._offered.values()]

    def called_as_text(self, answer: str) -> str | None:
        """A tool whose call the model wrote into its answer, where nothing runs it."""
        names = _JSON_NAME.findall(answer) if _JSON_ARGUMENTS.search(answer) else []
        names += [marked or python for marked, python in _MARKED_NAME.findall(answer)]
        return next((name for name in names if name in self._offered), None)

    def ends_turn(self, call: ToolCall) -> bool:
        return self._kind_of(call) == "ending"

    def use(self, call: ToolCall) -> ToolResult:
        is_outside = self._kind_of(call) == "outside"
        try:
            parts = self._run(call)
        except CatcronError as error:
            if is_outside:
                self._outside_failures.append(_fit_to_quote(call, error))
            return failed(call, str(error))
        self._has_reached |= is_outside
        return ToolResult(call.id, parts)

    def count_server_calls(self, reply: list[Part]) -> None:
        """The model's server runs its own searches, and their results are in the reply."""
        for result in of_kind(reply, ToolResult):
            if result.is_error:
                problem = f"the server's search failed: {clip(as_text(result.parts))}"
                self._outside_failures.append(CatcronError("network", problem))
            else:
                self._has_reached = True

    def _kind_of(self, call: ToolCall) -> str | None:
        return self._offered[call.name][0].kind if call.name in self._offered else None

    def _run(self, call: ToolCall) -> list[Content]:
        if call.name not in self._offered:
            raise CatcronError("notFound", f"there is no tool “{clip(call.name)}”")
        if call.malformed is not None:
            raise CatcronError(
                "invalidParams", "Not run: its arguments are not a whole JSON object."
            )
        _, toolset = self._offered[call.name]
        try:
            parts = toolset.call(call.name, call.arguments)
        except CatcronError:
            raise
        except Exception as error:
            log.exception("the tool %s failed", call.name)
            raise CatcronError.from_bug(error) from None
        cleaned = map_strings(msgspec.to_builtins(list(parts)), well_formed)
        return msgspec.convert(cleaned, list[Content])


def failed(call: ToolCall, problem: str) -> ToolResult:
    return ToolResult(call.id, [Text(well_formed(clip(problem, 1000)))], is_error=True)


def _fit_to_quote(call: ToolCall, error: CatcronError) -> CatcronError:
    """Later runs are sent a run's error with no fence, so untrusted text stays out of it."""
    is_fenced = str(error).startswith("<untrusted")
    return CatcronError(error.code, f"{call.name} failed") if is_fenced else error
