"""The flags that `task add` and `task edit` share: one for each option, or each key of one."""

import functools
import inspect
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any, get_origin

import typer

from catcron.cli.inputs import checked_json, given, read_text
from catcron.cli.schedule.when import read_deadline
from catcron.protocol.errors import CatcronError
from catcron.protocol.options import Declared, declared
from catcron.protocol.structs import decode
from catcron.protocol.tasks import Options
from catcron.steps import devtools

# What was typed, by the flag's name. One that was not given is absent.
Flags = dict[str, Any]

# Each command has its own way to set these, and only a script can give tools.
_NOT_SHARED = {"name", "crontab", "mode", "key", "enabled", "tools"}
_OPTIONS = [each for each in declared(Options) if each.name not in _NOT_SHARED]


def _paths(options: list[Declared]) -> Iterator[tuple[Declared, ...]]:
    """To each option and key that has no keys of its own."""
    for each in options:
        yield from ((each, *rest) for rest in _paths(each.parts)) if each.parts else [(each,)]


# `--selector` is the watch's own, and not its target's, which means the same.
PATHS = {
    path[-1].flag: path
    for path in _paths(_OPTIONS)
    if [each.name for each in path[-2:]] != ["target", "selector"]
}
# Giving one of these takes the place of the others.
_WAYS_TO_A_PART = {"selector", "path", "pick", "label", "clues"}


def with_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer each shared flag in place of the command's parameter `flags`."""
    shared = {flag: _annotation(path[-1]) for flag, path in PATHS.items()}
    shared["prompt-file"] = Annotated[
        Path | None, typer.Option("--prompt-file", metavar="FILE", help="The prompt, from a file.")
    ]
    keyword = inspect.Parameter.KEYWORD_ONLY
    own = inspect.signature(command).parameters.values()
    merged = [each.replace(kind=keyword) for each in own if each.name != "flags"] + [
        inspect.Parameter(_parameter(flag), keyword, default=None, annotation=annotation)
        for flag, annotation in shared.items()
    ]

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        typed = {flag: arguments.pop(_parameter(flag)) for flag in shared}
        command(flags=given(**typed), **arguments)

    run.__dict__["__signature__"] = inspect.Signature(merged)
    run.__annotations__ = {each.name: each.annotation for each in merged}
    return run


def options_from(flags: Flags, task: dict[str, Any]) -> dict[str, Any]:
    """`task` is the one that is being edited, or empty."""
    zone = flags.get("timezone") or task.get("timezone")
    options: dict[str, Any] = {}
    if flags.keys() & _WAYS_TO_A_PART and "watch" in task:
        keeps_label = "label" in flags and "name" in task["watch"].get("target", {})
        replaced = ("selector", "path") if keeps_label else ("selector", "path", "target")
        task = task | {"watch": {k: v for k, v in task["watch"].items() if k not in replaced}}
    for flag, path in PATHS.items():
        if flag in flags:
            options |= _with_value(task | options, path, _value(path[-1], flags[flag], zone))
    for each in _OPTIONS:
        if (
            each.parts
            and each.name in options
            and not (each.name == "watch" and "steps" in task | options)
        ):
            _require_main_key(each, options[each.name], flags)
    if "prompt-file" in flags:
        if "prompt" in flags:
            raise typer.BadParameter("give --prompt or --prompt-file, not both")
        options["prompt"] = read_text(flags["prompt-file"])
    if options.get("skills") == ["auto"]:
        options["skills"] = "auto"
    return options


def resets(task: dict[str, Any], names: list[str]) -> dict[str, Any]:
    """The changes that restore the defaults of these flags, or of these options of the API."""
    paths = {"prompt-file": PATHS["prompt"]}
    for each in declared(Options):
        paths[each.flag] = paths[each.field.name.replace("_", "-")] = (each,)
        paths |= {part.flag: (each, part) for part in each.parts}
    for flag, path in PATHS.items():
        # The rest of its option means nothing without it.
        is_main = len(path) > 1 and (path[-1].field.required or flag in ("watch", *_WAYS_TO_A_PART))
        paths[flag] = path[:-1] if is_main and flag not in ("selector", "path") else path
    changes: dict[str, Any] = {}
    for name in (each.lstrip("-").replace("_", "-") for each in names):
        changes |= _with_value(task | changes, paths[name], None) if name in paths else {name: None}
    return changes


def _with_value(holder: dict[str, Any], path: tuple[Declared, ...], value: Any) -> dict[str, Any]:
    """The change to `holder` that sets a key deep in it, or with None removes that."""
    name = path[0].name
    if path[1:]:
        inner = holder.get(name) or {}
        value = given(**inner | _with_value(inner, path[1:], value)) or None
    return {name: value}


def _parameter(flag: str) -> str:
    return f"{flag.replace('-', '_')}_"  # `as` is Python's own word.


def _annotation(option: Declared) -> object:
    kind, meaning = option.kind, option.meaning
    if get_origin(kind) is list:
        kind, meaning = list[str], f"{meaning} Repeat it."
    if option.metavar == "WHEN":
        kind, meaning = str, f"{meaning} Give a day or time, such as 2027-03-31."
    if option.metavar == "JSON|FILE":
        kind, meaning = str, option.meaning
    metavar = option.metavar or {int: "N", str: "TEXT"}.get(kind)
    names = f"--{option.flag}/--no-{option.flag}" if kind is bool else f"--{option.flag}"
    return Annotated[kind | None, typer.Option(names, metavar=metavar, help=meaning)]


def _value(option: Declared, typed: Any, zone: str | None) -> object:
    if option.metavar == "WHEN":
        return read_deadline(typed, zone)
    if option.metavar == "JSON|FILE":
        source = typed if typed.lstrip()[:1] in ("{", "[") else read_text(Path(typed))
        encoded = source.encode()
        return _steps(decode(encoded, object)) if option.name == "steps" else checked_json(encoded)
    return typed


def _steps(data: Any) -> object:
    """A list of them, a task that has them, or a recording from Chrome's DevTools."""
    if devtools.is_recording(data):
        return devtools.as_steps(data)
    return data.get("steps", data) if isinstance(data, dict) else data


def _require_main_key(option: Declared, keys: dict[str, Any], flags: Flags) -> None:
    """A selector means nothing without a page, nor a delay without retries."""
    main = option.parts[0]
    if main.name not in keys:
        needy = next(flag for flag in flags if PATHS.get(flag, [None])[0] == option)
        raise CatcronError("invalidParams", f"--{needy} needs --{main.flag} {main.metavar}")
