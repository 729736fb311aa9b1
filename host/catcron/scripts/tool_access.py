"""Which of the user's MCP servers and skills a script's model may use.

A script writes its model's prompt, so whatever the model can do, the script can.
"""

import shlex
from collections.abc import Iterable
from typing import Literal

import msgspec

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.reasons import Reason, Why
from catcron.protocol.scripts import Script
from catcron.scripts.registry import Registry
from catcron.store.settings import SettingsFile

Kind = Literal["mcp", "skills"]
# What these can do stays in the skill's own values, folder and log.
_HARMLESS = {"mayStore", "mayFiles", "mayLog", "mayInfo", "mayNotify"}


class ToolAccess:
    def __init__(self, registry: Registry, settings: SettingsFile) -> None:
        self._registry = registry
        self._settings = settings

    def allow(self, script_id: str, kind: Kind, names: list[str]) -> None:
        for name in names:
            if kind == "mcp":
                self.require_servers(None, [name])
            elif record_of(self._registry, name) is None:
                raise CatcronError("notFound", f"skills: no skill “{clip(name)}” has scripts")
        script = self._registry.require(script_id)
        self._set(script, kind, [*getattr(script.allowed, kind), *names])

    def disallow(self, script_id: str, kind: Kind, names: list[str]) -> None:
        script = self._registry.require(script_id)
        allowed = getattr(script.allowed, kind)
        for name in set(names).difference(allowed):
            raise CatcronError("notFound", f"{kind}: you have not allowed “{clip(name)}”")
        self._set(script, kind, [name for name in allowed if name not in names])

    def withdraw(self, kind: Kind, name: str) -> None:
        """Something else that takes the name later is not what the user allowed."""
        with self._registry.changing():
            for script in self._registry.all():
                if name in getattr(script.allowed, kind):
                    self.disallow(script.id, kind, [name])

    def require_servers(self, script_id: str | None, names: Iterable[str]) -> None:
        """A script is refused alike whether or not the server exists."""
        for name in names:
            if script_id and name not in self._registry.require(script_id).allowed.mcp:
                raise _refusal(Why.mcpNotAllowed(name), script_id, "mcp", name, at="mcp")
            if name not in self._settings.current().mcp:
                raise Why.unknownMcp.error(name, at="mcp")

    def require_skill(self, script_id: str | None, record: Script) -> None:
        if script_id in (None, record.id) or not is_powerful(record):
            return
        if record.name not in self._registry.require(script_id or "").allowed.skills:
            problem = Why.skillNotAllowed(record.name)
            raise _refusal(problem, script_id or "", "skill", record.name)

    def _set(self, script: Script, kind: Kind, names: list[str]) -> None:
        allowed = msgspec.structs.replace(script.allowed, **{kind: list(dict.fromkeys(names))})
        if allowed != script.allowed:
            self._registry.set_allowed(script, allowed)


def records(registry: Registry) -> dict[str, Script]:
    """The userscripts that stand for skills' scripts. `skills/declaration.py` writes them."""
    return {script.name: script for script in registry.all() if script.stands_for_skill}


def record_of(registry: Registry, skill: str) -> Script | None:
    return records(registry).get(skill)


def is_powerful(record: Script) -> bool:
    """Whether its scripts act with the user's logins or secrets, or beyond their sandbox."""
    has_secret = record.config is None or any(field.password for field in record.config)
    return has_secret or not _HARMLESS.issuperset(record.abilities.values())


def _refusal(
    problem: Reason, script_id: str, flag: str, name: str, at: str | None = None
) -> CatcronError:
    command = f"catcron script allow {script_id} --{flag} {shlex.quote(clip(name))}"
    return Why.allowIt.error(problem, command, at=at)
