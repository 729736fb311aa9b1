"""A skill's scripts, declared as one userscript that runs nowhere.

Installing it is how the user confirms them. It gives them what any script has: grants that the
engine checks, libraries, values, a folder and a settings form. Its version is a digest of the
scripts, so one that changes afterwards does not run.
"""

import hashlib
import json
import re
from collections.abc import Sequence
from typing import Any

from catcron.protocol.scripts import SKILL_NAMESPACE
from catcron.protocol.skills import CONFIG_GROUP, SkillScript

_REQUESTS = re.compile(r"GM[_.]xmlhttpRequest", re.IGNORECASE)
_LITERAL = re.compile(r"true|false|[-+]?\d+(\.\d+)?", re.IGNORECASE)


def digest_of(scripts: Sequence[SkillScript], config: dict[str, dict[str, Any]]) -> str:
    sources = {script.file: script.source for script in scripts}
    return hashlib.sha256(json.dumps([sources, config], sort_keys=True).encode()).hexdigest()


def declare(name: str, scripts: Sequence[SkillScript], config: dict[str, dict[str, Any]]) -> str:
    lines = [f"@name {name}", f"@namespace {SKILL_NAMESPACE}"]
    lines.append(f"@version {digest_of(scripts, config)}")
    for script in scripts:
        lines += [f"@grant {grant}" for grant in script.grants]
        lines += [f"@require {url}" for url in script.requires]
        # ScriptCat has no @connect for skill scripts, so published ones expect every host.
        is_open = any(map(_REQUESTS.fullmatch, script.grants)) and not script.connects
        lines += [f"@connect {host}" for host in (["*"] if is_open else script.connects)]
    header = "".join(f"// {line}\n" for line in dict.fromkeys(lines))
    return f"// ==UserScript==\n{header}// ==/UserScript==\n{_user_config(config)}"


def is_true(value: object) -> bool:
    """The front matter is read as text."""
    return isinstance(value, str) and value.lower() in ("true", "yes")


def _user_config(config: dict[str, dict[str, Any]]) -> str:
    if not config:
        return ""
    fields = "".join(f"  {_quoted(key)}: {{{_field(keys)}}}\n" for key, keys in config.items())
    return f"/* ==UserConfig==\n{CONFIG_GROUP}:\n{fields}==/UserConfig== */\n"


def _field(keys: dict[str, Any]) -> str:
    shared = ("title", "description", "type", "values", "default")
    written = {key: _quoted(keys[key]) for key in shared if key in keys}
    is_typed = keys.get("type") in ("number", "switch")
    if is_typed and _LITERAL.fullmatch(str(keys.get("default"))):
        written["default"] = keys["default"]
    if is_true(keys.get("secret")):
        written["password"] = "true"
    return ", ".join(f"{key}: {value}" for key, value in written.items())


def _quoted(value: object) -> str:
    """JSON is YAML. With no `=`, no text can end the block."""
    return json.dumps(value).replace("=", r"\u003d")
