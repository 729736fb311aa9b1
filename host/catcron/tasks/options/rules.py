"""Checking the options that a caller gives for a task."""

import hashlib
import re
import unicodedata
from collections.abc import Mapping
from typing import Any

import msgspec

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.options import declared
from catcron.protocol.structs import convert
from catcron.protocol.tasks import DEFAULT_MAX_ITERATIONS, FOLDER_NAME, Mode, Options, Task
from catcron.tasks.browser_options import tidy_browser_options
from catcron.tasks.clock import Clock, proper_zone_name
from catcron.tasks.options.tools import check_own_tools
from catcron.tasks.schedules import read_schedule
from catcron.tasks.schedules.base import Schedule

_DEFAULTS = {each.name: each.default for each in declared(Options) if each.default is not None}
_EARLIEST_UNTIL = 10**11
MAX_SCHEMA_BYTES = 50_000
_SETTABLE = frozenset(Options.__struct_encode_fields__)
# Scripts spread a fetched task into `update`, and ScriptCat's tasks have two more fields.
_IGNORED = frozenset(Task.__struct_encode_fields__) - _SETTABLE | {"generation", "revision"}


def read_options(given: Mapping[str, Any], clock: Clock, base: Task | None = None) -> Options:
    """The options that result from laying `given` over `base`. None means the default."""
    for name in given.keys() - _SETTABLE - _IGNORED:
        raise CatcronError("invalidParams", f"unknown option `{clip(name)}`")
    merged = {**(msgspec.to_builtins(base) if base else {}), **given}
    chosen = {name: merged[name] for name in _SETTABLE if merged.get(name) is not None}
    defaults = _DEFAULTS | {"notify": chosen.get("mode") == "notice"}
    options = convert(defaults | chosen, Options)
    if not options.name.strip():
        raise CatcronError("invalidParams", "name: it is blank")
    if options.watch and not re.match(r"https?://[^\s/]", options.watch.url, re.IGNORECASE):
        raise CatcronError("invalidParams", "watch.url: it must start with http:// or https://")
    tidy_browser_options(options)
    options.folder = options.folder and tidy_folder(options.folder)
    options.timezone = options.timezone and proper_zone_name(options.timezone)
    if options.until is not None and options.until < _EARLIEST_UNTIL:
        raise CatcronError("invalidParams", "until: give epoch milliseconds, not seconds")
    _check_output_schema(options.output_schema)
    check_own_tools(options.tools or [])
    check_pace(read_schedule(options.crontab), options.mode)
    if options.mode == "internal":
        options.max_iterations = options.max_iterations or DEFAULT_MAX_ITERATIONS
    return options


def check_pace(schedule: Schedule, mode: Mode | None) -> None:
    if mode == "internal" and schedule.repeats_within_a_minute:
        raise CatcronError(
            "invalidCron", "crontab: an internal task may not fire more than once a minute"
        )


def tidy_folder(typed: str) -> str:
    """In one spelling, since some file systems tell spellings apart and others do not."""
    name = unicodedata.normalize("NFKC", typed).casefold()
    if not re.fullmatch(FOLDER_NAME, name):
        raise CatcronError(
            "invalidParams", "folder: give a name of up to 50 letters, digits, - and _, not a path"
        )
    return name


def _check_output_schema(schema: dict[str, Any] | None) -> None:
    if schema is None:
        return
    if schema.get("type", "object") != "object":
        raise CatcronError("invalidParams", 'outputSchema: its type must be "object"')
    if len(msgspec.json.encode(schema)) > MAX_SCHEMA_BYTES:
        raise CatcronError("limitExceeded", f"outputSchema: it is over {MAX_SCHEMA_BYTES:,} bytes")


def fingerprint(options: Options) -> str:
    """Stored with each task, so it must stay the same for the same options in every release."""
    return hashlib.sha256(msgspec.json.encode(options, order="sorted")).hexdigest()[:32]
