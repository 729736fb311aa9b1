"""The flags that `task add` and `task edit` share, and the options that they stand for."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from catcron.cli.inputs import checked_json, given, read_text
from catcron.cli.when import read_deadline
from catcron.protocol.errors import CatcronError

_RENAMED = {
    "browser_host": "browserHosts",
    "model": "modelId",
    "skill": "skills",
    "retries": "retry",
    "prompt_file": "prompt",
}
# Flags that set one key of an option.
_PARTS = {
    "selector": ("watch", "selector"),
    "ignore": ("watch", "ignore"),
    "browser": ("watch", "browser"),
    "delay_seconds": ("watch", "delaySeconds"),
    "retry_delay_seconds": ("retry", "delaySeconds"),
}


def _flag(metavar: str, meaning: str) -> Any:
    return typer.Option(metavar=metavar, help=meaning)


@dataclass
class Flags:
    """A field sets the option of its own name, unless `options` takes it out first."""

    prompt: Annotated[str | None, _flag("TEXT", "What the model is asked, or the notice.")] = None
    prompt_file: Annotated[Path | None, _flag("FILE", "The prompt, from a file.")] = None
    model: Annotated[str | None, _flag("ID", "From `catcron model list`.")] = None
    skill: Annotated[list[str] | None, _flag("NAME", "Repeat it, or give `auto`.")] = None
    mcp: Annotated[list[str] | None, _flag("NAME", "From `catcron mcp list`. Repeat it.")] = None
    max_iterations: Annotated[int | None, _flag("N", "Most tool calls in a run.")] = None
    daily_token_limit: Annotated[int | None, _flag("N", "Most tokens in a day.")] = None
    browser_host: Annotated[
        list[str] | None, _flag("HOST", "A site that the model may read as you. Repeat it.")
    ] = None
    browser_acts: Annotated[
        bool | None, typer.Option(help="Let the model click and type on those sites.")
    ] = None
    folder: Annotated[str | None, _flag("NAME", "Share files with the tasks that name it.")] = None
    output_schema: Annotated[str | None, _flag("JSON|FILE", "A JSON Schema for the answer.")] = None
    notify: Annotated[bool | None, typer.Option(help="Show a browser notification.")] = None
    deliver: Annotated[list[str] | None, _flag("CHANNEL", "Send results there. Repeat it.")] = None
    notify_on: Annotated[
        Literal["always", "error", "news"] | None, typer.Option(help="When to notify and deliver.")
    ] = None
    timezone: Annotated[str | None, _flag("ZONE", "Such as Asia/Tokyo.")] = None
    until: Annotated[str | None, _flag("WHEN", "The last day or time, such as 2027-03-31.")] = None
    jitter_seconds: Annotated[int | None, _flag("N", "A random delay of up to this long.")] = None
    retries: Annotated[int | None, _flag("N", "Try a failed run this many more times.")] = None
    retry_delay_seconds: Annotated[int | None, _flag("N", "Before a retry. It doubles.")] = None
    catch_up: Annotated[bool | None, typer.Option(help="Run once for missed slots.")] = None
    timeout_seconds: Annotated[int | None, _flag("N", "The longest that a run may last.")] = None
    watch: Annotated[str | None, _flag("URL", "Run only if this page or feed has changed.")] = None
    selector: Annotated[str | None, _flag("CSS", "The part of the page to watch.")] = None
    ignore: Annotated[list[str] | None, _flag("CSS", "A part that does not count. Repeat it.")] = (
        None
    )
    browser: Annotated[bool | None, typer.Option(help="Read the page with your logins.")] = None
    delay_seconds: Annotated[int | None, _flag("N", "An extra wait in the browser.")] = None

    def options(self, task: dict[str, Any]) -> dict[str, object]:
        """`task` is the one that is being edited, or empty."""
        flags = asdict(self)
        take = flags.pop
        retry = given(times=take("retries"), delaySeconds=take("retry_delay_seconds"))
        watch = given(
            url=take("watch"),
            selector=take("selector"),
            ignore=take("ignore") or None,
            browser=take("browser"),
            delaySeconds=take("delay_seconds"),
        )
        if watch and not (self.watch or "watch" in task):
            needy = "--selector, --ignore, --browser and --delay-seconds"
            raise CatcronError("invalidParams", f"{needy} need --watch URL")
        if retry and self.retries is None and "retry" not in task:
            raise CatcronError("invalidParams", "--retry-delay-seconds needs --retries N")
        flags |= {
            "prompt": _prompt(self.prompt, take("prompt_file")),
            "skill": "auto" if self.skill == ["auto"] else self.skill,
            "output_schema": self.output_schema and _schema(self.output_schema),
            "until": self.until
            and read_deadline(self.until, self.timezone or task.get("timezone")),
            "retry": task.get("retry", {}) | retry if retry else None,
            # A new page starts afresh; any other part is laid over the old ones.
            "watch": (watch if self.watch else task.get("watch", {}) | watch) if watch else None,
        }
        return {
            _option_name(flag): value for flag, value in flags.items() if value not in (None, [])
        }


def resets(task: dict[str, Any], names: list[str]) -> dict[str, Any]:
    """The changes that restore the defaults of these flags, or of these options of the API."""
    changes: dict[str, Any] = {}
    for name in names:
        flag = name.lstrip("-").replace("-", "_")
        if flag in _PARTS:
            option, key = _PARTS[flag]
            parts = (task | changes).get(option) or {}
            changes[option] = {each: parts[each] for each in parts if each != key} or None
        else:
            changes[_option_name(flag)] = None
    return changes


def _option_name(flag: str) -> str:
    """The API's name for what a flag sets."""
    first, *rest = flag.split("_")
    return _RENAMED.get(flag, first + "".join(map(str.capitalize, rest)))


def with_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer each field of `Flags` in place of the command's parameter `flags`."""
    shared = inspect.signature(Flags).parameters
    own = [each for each in inspect.signature(command).parameters.values() if each.name != "flags"]
    merged = [each.replace(kind=each.KEYWORD_ONLY) for each in (*own, *shared.values())]

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        command(flags=Flags(**{name: arguments.pop(name) for name in shared}), **arguments)

    run.__dict__["__signature__"] = inspect.Signature(merged)
    run.__annotations__ = {each.name: each.annotation for each in merged}
    return run


def _prompt(text: str | None, file: Path | None) -> str | None:
    if file and text is not None:
        raise typer.BadParameter("give --prompt or --prompt-file, not both")
    return read_text(file) if file else text


def _schema(text: str) -> object:
    source = text if text.lstrip().startswith("{") else read_text(Path(text))
    return checked_json(source.removeprefix("\ufeff").encode())
