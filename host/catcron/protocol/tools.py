"""The functions that a script offers to a model, and the way of a call from worker to page."""

import re
from collections import Counter
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.structs import Params, Request

MAX_TOOLS_BYTES = 100_000
# What every model API accepts.
MAX_NAME_CHARACTERS = 64
NAME_LETTERS = "A-Za-z0-9_-"


class OwnTool(Params, omit_defaults=True):
    name: str
    description: str = ""
    # A JSON Schema for an object.
    parameters: dict[str, Any] = {}


OwnTools = Annotated[list[OwnTool], Meta(max_length=100)]


class UseOwnTool(Request[str]):
    """From a worker. The answer is the handler's value, as text."""

    wire_name = "tool.use"
    name: str
    arguments: dict[str, Any]
    seconds: float


def is_tool_name(name: str) -> bool:
    return re.fullmatch(f"[{NAME_LETTERS}]{{1,{MAX_NAME_CHARACTERS}}}", name) is not None


def check_own_tools(tools: list[OwnTool]) -> None:
    counts = Counter(tool.name for tool in tools)
    for index, tool in enumerate(tools):
        if not is_tool_name(tool.name):
            problem = f"name: use up to {MAX_NAME_CHARACTERS} of A-Z, a-z, 0-9, _ and -"
        elif counts[tool.name] > 1:
            problem = f"name: two tools are named “{clip(tool.name)}”"
        elif tool.parameters.get("type", "object") != "object":
            problem = 'parameters: its type must be "object"'
        else:
            continue
        raise CatcronError("invalidParams", f"tools[{index}].{problem}")
    if len(msgspec.json.encode(tools)) > MAX_TOOLS_BYTES:
        raise CatcronError("limitExceeded", f"tools: they are over {MAX_TOOLS_BYTES:,} bytes")
