"""What a tool may be named, and which of a script's own tools a model can be offered."""

import re
from collections import Counter

import msgspec

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.tools import OwnTool

MAX_TOOLS_BYTES = 100_000
# What every model API accepts.
MAX_NAME_CHARACTERS = 64
NAME_LETTERS = "A-Za-z0-9_-"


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
