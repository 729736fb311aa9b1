"""What the toolsets share whose code is not catcron's: a script's, a skill's, an MCP server's."""

from typing import Any

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.messages import Text, ToolSpec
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


def patience(deadline: Deadline, most: float = CALL_SECONDS) -> float:
    """A tool that hangs leaves the model half of the time, to go on without it."""
    return max(min(most, deadline.seconds_left() / 2), 0.1)


def fenced(tool: str, text: str) -> Text:
    return Text(untrusted(tool, shorten(text, PART_CHARACTERS)))


def fenced_failure(tool: str, error: CatcronError) -> CatcronError:
    """An error can quote a page as well as a result can."""
    return CatcronError(error.code, untrusted(tool, clip(str(error), _ERROR_CHARACTERS)))
