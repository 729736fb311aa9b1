"""Checking the options that a caller gives for a task, beyond what their types state.

`read_options` has the rules that every task keeps, even one that is stored or imported.
`OptionRules` has those that depend on the moment or on whose task it is.
"""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import msgspec

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.host_names import is_public_suffix, typed_host
from catcron.protocol.options import declared
from catcron.protocol.reasons import Why
from catcron.protocol.settings import Settings
from catcron.protocol.structs import convert
from catcron.protocol.tasks import DEFAULT_MAX_ITERATIONS, FOLDER_NAME, Mode, Options, Skills, Task
from catcron.store.skills import skill_names
from catcron.tasks.clock import Clock, proper_zone_name
from catcron.tasks.options.dead_ends import refuse_dead_ends
from catcron.tasks.options.steps import check_steps, refuse_secrets
from catcron.tasks.options.tools import check_own_tools
from catcron.tasks.options.watch import check_watch, require_address
from catcron.tasks.schedules import read_schedule
from catcron.tasks.schedules.base import Schedule

MAX_SCHEMA_BYTES = 50_000
_EARLIEST_UNTIL = 10**11
_DEFAULTS = {each.name: each.default for each in declared(Options) if each.default is not None}
_SETTABLE = frozenset(Options.__struct_encode_fields__)
# Scripts spread a fetched task into `update`, and ScriptCat's tasks have two more fields.
_IGNORED = frozenset(Task.__struct_encode_fields__) - _SETTABLE | {"generation", "revision"}

# Refuses the MCP servers that a script, or with None the user, may not name.
ServerCheck = Callable[[str | None, Iterable[str]], None]


def read_options(given: Mapping[str, Any], base: Task | None = None) -> Options:
    """The options that result from laying `given` over `base`. None means the default."""
    for name in given.keys() - _SETTABLE - _IGNORED:
        raise CatcronError("invalidParams", f"unknown option `{clip(name)}`")
    merged = {**(msgspec.to_builtins(base) if base else {}), **given}
    chosen = {name: merged[name] for name in _SETTABLE if merged.get(name) is not None}
    options = convert(_DEFAULTS | {"notify": chosen.get("mode") == "notice"} | chosen, Options)
    _tidy(options)
    if not options.name.strip():
        raise Why.blank.error(at="name")
    if options.steps:
        check_steps(options.steps)
    if options.watch and (options.watch.url or not options.steps):
        require_address(options.watch)
    if options.until is not None and options.until < _EARLIEST_UNTIL:
        raise CatcronError("invalidParams", "until: give epoch milliseconds, not seconds")
    _check_output_schema(options.output_schema or {})
    check_own_tools(options.tools or [])
    check_pace(read_schedule(options.crontab), options.mode)
    return options


def fingerprint(options: Options) -> str:
    """Stored with each task, so it must stay the same for the same options in every release."""
    return hashlib.sha256(msgspec.json.encode(options, order="sorted")).hexdigest()[:32]


@dataclass
class OptionRules:
    """What a task already had is not checked, so one with an old mistake can still be edited."""

    clock: Clock
    settings: Callable[[], Settings]
    check_servers: ServerCheck

    def check_new(
        self, asked: Options, options: Options, predecessor: Task | None, script_id: str | None
    ) -> None:
        """`options` is `asked` with the user's edits to the predecessor."""
        self._check(options, predecessor, script_id)
        refuse_dead_ends(asked, None, self.clock)

    def check_change(self, options: Options, task: Task) -> None:
        self._check(options, task, task.script_id)
        refuse_dead_ends(options, task, self.clock)

    def _check(self, options: Options, before: Task | None, script_id: str | None) -> None:
        _check_owner(options, script_id)
        if options.watch and options.watch != (before and before.watch):
            check_watch(options.watch)
        if options.model_id and options.model_id != (before and before.model_id):
            check_model(self.settings(), options.model_id, "modelId")
        if options.skills != (before and before.skills):
            check_skills(options.skills)
        for name in _added(options.deliver, before.deliver if before else None):
            if name not in self.settings().channels:
                problem = Why.field("deliver", Why.unknownChannel(name))
                raise CatcronError("invalidParams", problem)
        for host in _added(options.browser_hosts, before.browser_hosts if before else None):
            if is_public_suffix(host):
                raise _not_one_host(host)
        self.check_servers(script_id, _added(options.mcp, before.mcp if before else None))


def check_pace(schedule: Schedule, mode: Mode | None) -> None:
    if mode == "internal" and schedule.repeats_within_a_minute:
        raise Why.tooFrequent.error(at="crontab")


def check_model(settings: Settings, model_id: str, field: str) -> None:
    if not settings.knows_model(model_id):
        raise Why.unknownModel.error(model_id, at=field)


def check_skills(skills: Skills | None) -> None:
    for name in set(skills).difference(skill_names()) if isinstance(skills, list) else ():
        raise Why.unknownSkill.error(name, at="skills")


def tidy_folder(typed: str) -> str:
    """In one spelling, since some file systems tell spellings apart and others do not."""
    name = unicodedata.normalize("NFKC", typed).casefold()
    if not re.fullmatch(FOLDER_NAME, name):
        raise CatcronError(
            "invalidParams", "folder: give a name of up to 50 letters, digits, - and _, not a path"
        )
    return name


def _tidy(options: Options) -> None:
    """Give each value one spelling, so that calls that mean the same have one fingerprint."""
    hosts = map(_tidy_host, options.browser_hosts or [])
    options.browser_hosts = list(dict.fromkeys(hosts)) or None
    options.browser_acts = options.browser_acts or None
    options.mend, options.shared = options.mend or None, options.shared or None
    options.folder = options.folder and tidy_folder(options.folder)
    options.timezone = options.timezone and proper_zone_name(options.timezone)
    if options.mode == "internal":
        options.max_iterations = options.max_iterations or DEFAULT_MAX_ITERATIONS


def _tidy_host(typed: str) -> str:
    try:
        return typed_host(typed)
    except ValueError:
        raise _not_one_host(typed) from None


def _not_one_host(typed: str) -> CatcronError:
    return Why.notOneHost.error(typed, at="browserHosts")


def _check_owner(options: Options, script_id: str | None) -> None:
    if script_id:
        refuse_secrets(options.steps or [])
    if script_id and options.browser_hosts:
        raise CatcronError("forbidden", "browserHosts: a script's task has those of its @connect")
    if script_id and options.folder:
        raise CatcronError("forbidden", "folder: a script's task has its script's folder")
    if not script_id and options.browser_acts and not options.browser_hosts:
        raise Why.nameHosts.error(at="browserActs")


def _check_output_schema(schema: dict[str, Any]) -> None:
    if schema.get("type", "object") != "object":
        raise Why.notObjectSchema.error(at="outputSchema")
    if len(msgspec.json.encode(schema)) > MAX_SCHEMA_BYTES:
        raise Why.tooManyBytes.error(MAX_SCHEMA_BYTES, at="outputSchema")


def _added(names: list[str] | None, had: list[str] | None) -> list[str]:
    return [name for name in names or [] if name not in (had or [])]
