"""Skills, as the user sees them, and what the engine and a worker say about them."""

from typing import Any

from catcron.protocol.reasons import Words
from catcron.protocol.scripts import Header
from catcron.protocol.structs import Data, Params, Request
from catcron.protocol.tasks import Url

# The group of a skill's settings, in the userscript that stands for its scripts.
CONFIG_GROUP = "config"


class SkillSource(Params, kw_only=True, omit_defaults=True):
    """Where a skill comes from: one of these."""

    # Absolute: a folder or a zip file.
    path: str | None = None
    # Of a zip, or of a SKILL.md.
    url: Url | None = None
    # For the dashboard, which has no paths: a zip, or each file by its path.
    zip: bytes | None = None
    files: dict[str, bytes] | None = None
    # The name of a skill that is installed.
    installed: str | None = None


class SkillScript(Data):
    name: str
    description: str
    file: str
    source: str
    parameters: dict[str, Any]
    grants: list[str]
    connects: list[str]
    requires: list[str]
    seconds: float


class SkillEntry(Data):
    name: str
    description: str
    built_in: bool
    # The names of its scripts, and their digest.
    tools: list[str] = []
    digest: str | None = None
    # The settings that its scripts need and lack.
    missing: list[str] = []
    # Once its scripts are confirmed, the id that `script.config` and `script.configure` take.
    script_id: str | None = None
    header: Header | None = None
    has_config: bool = False
    # A userscript's tasks may run its scripts only after `script.allow`.
    needs_allowing: bool = False


class AddedSkill(Data):
    name: str
    description: str
    warnings: list[str]


class Contents(Data):
    name: str
    description: str
    warnings: list[Words]
    scripts: list[SkillScript] = []
    # Present with scripts: what `skill.add` takes as `confirmed`, and the userscript for them.
    digest: str | None = None
    declaration: str | None = None


class InspectSkill(Request[Contents]):
    wire_name = "skill.review"
    source: SkillSource


class AddSkill(Request[AddedSkill]):
    wire_name = "skill.add"
    source: SkillSource
    confirmed: str | None = None


class ListSkills(Request[list[SkillEntry]]):
    wire_name = "skill.list"


class RemoveSkill(Request[bool]):
    wire_name = "skill.remove"
    name: str


class Declare(Request[list[str]]):
    """From a worker, before it saves confirmed scripts. The answer is the warnings."""

    wire_name = "skill.declare"
    declaration: str


class AskConfirmed(Request[str | None]):
    """From a worker. The answer is the digest of the scripts that the user confirmed."""

    wire_name = "skill.confirmed"
    skill: str


class UseSkillScript(Request[str]):
    wire_name = "skill.use"
    skill: str
    digest: str
    script: SkillScript
    required: list[str]
    arguments: dict[str, Any]
    seconds: float
