"""The flags that `task add` and `task edit` share: one for each option, or each key of one."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, get_origin

import typer

from catcron.cli.inputs import checked_json, given, read_text
from catcron.cli.schedule.when import read_deadline
from catcron.protocol.errors import CatcronError
from catcron.protocol.options import Declared, declared
from catcron.protocol.tasks import Options

# What was typed, by the flag's name. One that was not given is absent.
Flags = dict[str, Any]

# Each command has its own way to set these, and only a script can give tools.
_NOT_SHARED = {"name", "crontab", "mode", "key", "enabled", "tools"}
_OPTIONS = [each for each in declared(Options) if each.name not in _NOT_SHARED]


def with_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer each shared flag in place of the command's parameter `flags`."""
    shared = {part.flag: _annotation(part) for each in _OPTIONS for part in each.parts or [each]}
    shared["prompt-file"] = Annotated[
        Path | None, typer.Option(metavar="FILE", help="The prompt, from a file.")
    ]
    keyword = inspect.Parameter.KEYWORD_ONLY
    own = inspect.signature(command).parameters.values()
    merged = [each.replace(kind=keyword) for each in own if each.name != "flags"] + [
        inspect.Parameter(flag.replace("-", "_"), keyword, default=None, annotation=annotation)
        for flag, annotation in shared.items()
    ]

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        typed = {flag: arguments.pop(flag.replace("-", "_")) for flag in shared}
        command(flags=given(**typed), **arguments)

    run.__dict__["__signature__"] = inspect.Signature(merged)
    run.__annotations__ = {each.name: each.annotation for each in merged}
    return run


def options_from(flags: Flags, task: dict[str, Any]) -> dict[str, Any]:
    """`task` is the one that is being edited, or empty."""
    zone = flags.get("timezone") or task.get("timezone")

    def read(options: list[Declared]) -> dict[str, Any]:
        return {
            each.name: _value(each, flags[each.flag], zone)
            for each in options
            if each.flag in flags
        }

    options = read([each for each in _OPTIONS if not each.parts])
    for each in _OPTIONS:
        if keys := read(each.parts):
            options[each.name] = task.get(each.name, {}) | keys
            _require_main_key(each, options[each.name])
    if "prompt-file" in flags:
        if "prompt" in flags:
            raise typer.BadParameter("give --prompt or --prompt-file, not both")
        options["prompt"] = read_text(flags["prompt-file"])
    if options.get("skills") == ["auto"]:
        options["skills"] = "auto"
    return options


def resets(task: dict[str, Any], names: list[str]) -> dict[str, Any]:
    """The changes that restore the defaults of these flags, or of these options of the API."""
    targets: dict[str, tuple[str, str | None]] = {"prompt-file": ("prompt", None)}
    for each in declared(Options):
        targets[each.flag] = targets[each.field.name.replace("_", "-")] = each.name, None
        for part in each.parts:
            targets[part.flag] = each.name, None if part.field.required else part.name
    changes: dict[str, Any] = {}
    for name in (each.lstrip("-").replace("_", "-") for each in names):
        option, key = targets.get(name, (name, None))
        keys = ((task | changes).get(option) or {}) if key else {}
        changes[option] = {each: keys[each] for each in keys if each != key} or None
    return changes


def _annotation(option: Declared) -> object:
    kind, meaning = option.kind, option.meaning
    if get_origin(kind) is list:
        kind, meaning = list[str], f"{meaning} Repeat it."
    if option.metavar == "WHEN":
        kind, meaning = str, f"{meaning} Give a day or time, such as 2027-03-31."
    if option.metavar == "JSON|FILE":
        kind, meaning = str, option.meaning
    metavar = option.metavar or {int: "N", str: "TEXT"}.get(kind)
    return Annotated[kind | None, typer.Option(metavar=metavar, help=meaning)]


def _value(option: Declared, typed: Any, zone: str | None) -> object:
    if option.metavar == "WHEN":
        return read_deadline(typed, zone)
    if option.metavar == "JSON|FILE":
        source = typed if typed.lstrip().startswith("{") else read_text(Path(typed))
        return checked_json(source.removeprefix("\ufeff").encode())
    return typed


def _require_main_key(option: Declared, keys: dict[str, Any]) -> None:
    """A selector means nothing without a page, nor a delay without retries."""
    main, *others = option.parts
    if main.name not in keys:
        *first, last = (f"--{each.flag}" for each in others)
        needy = f"{', '.join(first)} and {last} need" if first else f"{last} needs"
        raise CatcronError("invalidParams", f"{needy} --{main.flag} {main.metavar}")
