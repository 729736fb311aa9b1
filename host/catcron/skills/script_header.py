"""Reading a skill's scripts. Each file of `scripts/` that has their header is one tool."""

import re
from collections.abc import Mapping
from typing import Any

from catcron.protocol.errors import clip
from catcron.protocol.reasons import Why, Words
from catcron.protocol.skills import SkillScript
from catcron.tasks.options.tools import MAX_NAME_CHARACTERS, is_tool_name

MAX_SCRIPTS = 50
MAX_SCRIPT_BYTES = 2_000_000
DEFAULT_SECONDS = 300
MAX_SECONDS = 3600
_OPENING = re.compile(r"^[^\S\n]*+//++[^\S\n]*+==SkillScript==", re.MULTILINE | re.IGNORECASE)
# ScriptCat's manual also closes the header with the line that opens it.
_CLOSING = re.compile(r"^[^\S\n]*+//++[^\S\n]*+==/?SkillScript==", re.MULTILINE | re.IGNORECASE)
_ENTRY = re.compile(r"^[^\S\n]*+//++[^\S\n]*+@(\S+)(.*)", re.MULTILINE)
_PARAMETER = re.compile(
    r"(?P<name>[A-Za-z0-9_.-]{1,64})\s+(?P<type>string|number|boolean)\b"
    r"(?:\[(?P<choices>[^\]]*)\])?\s*(?:\[(?P<required>required|optional)\])?\s*(?P<text>.*)",
    re.IGNORECASE,
)


def is_candidate(path: str) -> bool:
    return re.fullmatch(r"scripts/[^/]+\.js", path) is not None


def read_scripts(files: Mapping[str, bytes]) -> tuple[list[SkillScript], list[Words]]:
    """And what is wrong with the others. A file with no such header is some other program."""
    scripts: dict[str, SkillScript] = {}
    mistakes: list[Words] = []
    for file, content in sorted(files.items()):
        source = content.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")
        if not (opening := _OPENING.search(source)):
            continue
        try:
            if not (closing := _CLOSING.search(source, opening.end())):
                raise ValueError(Why.skillHeaderUnclosed())
            if len(scripts) == MAX_SCRIPTS or len(content) > MAX_SCRIPT_BYTES:
                raise ValueError(f"a skill may have {MAX_SCRIPTS} scripts of 2 MB each")
            script = _script(file, source, source[opening.end() : closing.start()])
            if scripts.setdefault(script.name, script) is not script:
                raise ValueError(f"another script is named {script.name}")
        except ValueError as cause:
            mistakes.append(Why.field(clip(file), cause))
    return list(scripts.values()), mistakes[:MAX_SCRIPTS]


def _script(file: str, source: str, header: str) -> SkillScript:
    values: dict[str, list[str]] = {}
    for key, value in _ENTRY.findall(header):
        values.setdefault(key.lower(), []).append(value.strip())
    name = values.get("name", [""])[0]
    if not is_tool_name(name):
        raise ValueError(f"@name must be 1 to {MAX_NAME_CHARACTERS} of A-Z, a-z, 0-9, _ and -")
    seconds = values.get("timeout", [str(DEFAULT_SECONDS)])[0]
    if not re.fullmatch(r"\d{1,9}(\.\d+)?", seconds) or not float(seconds):
        raise ValueError("@timeout must be a number of seconds")
    return SkillScript(
        name=name,
        description=" ".join(values.get("description", [])),
        file=file,
        source=source,
        parameters=_schema(values.get("param", [])),
        grants=_words(values.get("grant", [])),
        connects=_words(values.get("connect", [])),
        requires=_words(values.get("require", [])),
        seconds=min(float(seconds), MAX_SECONDS),
    )


def _words(values: list[str]) -> list[str]:
    """Without the comments after them."""
    return [value.split()[0] for value in values if value]


def _schema(lines: list[str]) -> dict[str, Any]:
    properties: dict[str, dict[str, Any]] = {}
    required: dict[str, None] = {}
    for line in lines:
        if not (found := _PARAMETER.fullmatch(line)):
            raise ValueError(f"@param {clip(line)}: write NAME, then string, number or boolean")
        kind = found["type"].lower()
        described = properties[found["name"]] = {"type": kind, "description": found["text"]}
        if found["choices"] == "":
            described |= {"type": "array", "items": {"type": kind}}
        elif (found["choices"] or "").lower() == "required":
            required[found["name"]] = None
        elif found["choices"] and kind != "boolean":
            read = float if kind == "number" else str
            described["enum"] = [read(choice.strip()) for choice in found["choices"].split(",")]
        if (found["required"] or "").lower() == "required":
            required[found["name"]] = None
    return {"type": "object", "properties": properties, "required": list(required)}
