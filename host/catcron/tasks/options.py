"""Checking the options that a caller gives for a task."""

import hashlib
import re
from collections.abc import Mapping
from typing import Any

import msgspec

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.structs import convert
from catcron.protocol.tasks import DEFAULT_MAX_ITERATIONS, Options, Task
from catcron.tasks.clock import Clock
from catcron.tasks.schedules import read_schedule

_DEFAULTS = {"enabled": True, "notify": False, "catchUp": True, "timeoutSeconds": 600}
_SETTABLE = frozenset(Options.__struct_encode_fields__)
# Scripts spread a fetched task into `update`, and ScriptCat's tasks have two more fields.
_IGNORED = frozenset(Task.__struct_encode_fields__) - _SETTABLE | {"generation", "revision"}


def read_options(given: Mapping[str, Any], clock: Clock, base: Task | None = None) -> Options:
    """The options that result from laying `given` over `base`. None means the default."""
    for name in given.keys() - _SETTABLE - _IGNORED:
        raise CatcronError("invalidParams", f"unknown option `{clip(name)}`")
    merged = {**(msgspec.to_builtins(base) if base else {}), **given}
    chosen = {name: merged[name] for name in _SETTABLE if merged.get(name) is not None}
    options = convert(_DEFAULTS | chosen, Options)
    if not options.name.strip():
        raise CatcronError("invalidParams", "name: it is blank")
    if options.watch and not re.match(r"https?://[^\s/]", options.watch.url, re.IGNORECASE):
        raise CatcronError("invalidParams", "watch.url: it must start with http:// or https://")
    clock.zone_named(options.timezone)
    schedule = read_schedule(options.crontab)
    if options.mode == "internal":
        options.max_iterations = options.max_iterations or DEFAULT_MAX_ITERATIONS
        if schedule.repeats_within_a_minute:
            raise CatcronError(
                "invalidCron", "crontab: an internal task may not fire more than once a minute"
            )
    return options


def fingerprint(options: Options) -> str:
    """Stored with each task, so it must stay the same for the same options in every release."""
    return hashlib.sha256(msgspec.json.encode(options, order="sorted")).hexdigest()[:32]
