"""Helpers for tools that run outside catcron: a script's, a skill's, an MCP server's."""

from collections.abc import Callable, Sequence
from typing import Any

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.messages import Content, Text, ToolSpec
from catcron.retry import Deadline
from catcron.text import PART_CHARACTERS, shorten, untrusted

CALL_SECONDS = 60
# With its fence, this fits in an error result.
_ERROR_CHARACTERS = 700
_DESCRIPTION_CHARACTERS = 4000
_ALTERNATIVES = ("allOf", "anyOf", "oneOf")


def spec_of(name: str, description: str, schema: dict[str, Any]) -> ToolSpec:
    """Model APIs take only a plain object at the top, so alternatives there are laid together."""
    properties: dict[str, Any] = {}
    lists = [schema[key] for key in _ALTERNATIVES if isinstance(schema.get(key), list)]
    for part in [*(each for alternatives in lists for each in alternatives), schema]:
        if isinstance(part, dict) and isinstance(part.get("properties"), dict):
            properties |= part["properties"]
    plain = {key: value for key, value in schema.items() if key not in _ALTERNATIVES}
    parameters = plain | {"type": "object", "properties": properties}
    return ToolSpec(name, clip(description, _DESCRIPTION_CHARACTERS), parameters, kind="outside")


def seconds_for_call(deadline: Deadline, most: float = CALL_SECONDS) -> float:
    """At most half of the time left, so that the model can still answer if the tool hangs."""
    return max(min(most, deadline.seconds_left() / 2), 0.1)


def fenced(tool: str, call: Callable[[], Sequence[Content]]) -> list[Content]:
    """Make the call, and mark its text as untrusted. An error can quote a page too."""
    try:
        parts = call()
    except CatcronError as error:
        problem = untrusted(tool, clip(str(error), _ERROR_CHARACTERS))
        raise CatcronError(error.code, problem) from None
    return [
        Text(untrusted(tool, shorten(part.text, PART_CHARACTERS)))
        if isinstance(part, Text)
        else part
        for part in parts
    ]
