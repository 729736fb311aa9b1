"""`catcron task add` and `catcron task edit`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from catcron.cli.inputs import given, read_text
from catcron.cli.output import AsJson, print_json, say
from catcron.cli.task.manage import Reference, next_run, resolve
from catcron.protocol.tasks import Mode
from catcron.rpc.engine_client import ask

app = typer.Typer()

Prompt = Annotated[str | None, typer.Option(metavar="TEXT", help="What the model is asked.")]
PromptFile = Annotated[Path | None, typer.Option(metavar="FILE", help="The prompt, from a file.")]
Model = Annotated[str | None, typer.Option(metavar="ID", help="From `catcron model list`.")]
Skills = Annotated[
    list[str] | None, typer.Option("--skill", metavar="NAME", help="Repeat it, or give `auto`.")
]
Iterations = Annotated[int | None, typer.Option(metavar="N", help="Most tool calls in a run.")]
Notify = Annotated[bool | None, typer.Option(help="A browser notification for each run.")]
Timezone = Annotated[str | None, typer.Option(metavar="ZONE", help="Such as Asia/Tokyo.")]
CatchUp = Annotated[bool | None, typer.Option(help="Run once for the slots that were missed.")]
Timeout = Annotated[int | None, typer.Option(metavar="N", help="The longest that a run may last.")]
TokenLimit = Annotated[int | None, typer.Option(metavar="N", help="Most tokens in a day.")]
WatchUrl = Annotated[
    str | None, typer.Option(metavar="URL", help="Call the model only if this page has changed.")
]
Selector = Annotated[str | None, typer.Option(metavar="CSS", help="The part of it to watch.")]
_CRONTAB = typer.Option(metavar="EXPR", help="When it runs, such as '0 9 * * 1-5'.")
_MODE = typer.Option(help="internal asks a model; event calls a listener.")


@app.command()
def add(
    name: Annotated[str, typer.Argument(metavar="NAME")],
    crontab: Annotated[str, _CRONTAB],
    mode: Annotated[Mode, _MODE] = "internal",
    prompt: Prompt = None,
    prompt_file: PromptFile = None,
    model: Model = None,
    skills: Skills = None,
    max_iterations: Iterations = None,
    notify: Notify = None,
    timezone: Timezone = None,
    catch_up: CatchUp = None,
    timeout_seconds: Timeout = None,
    daily_token_limit: TokenLimit = None,
    watch: WatchUrl = None,
    selector: Selector = None,
    key: Annotated[
        str | None, typer.Option(metavar="TEXT", help="A later add with it updates this task.")
    ] = None,
    paused: Annotated[bool, typer.Option("--paused", help="Add it switched off.")] = False,
    as_json: AsJson = False,
) -> None:
    """Add a task of your own. The same command twice makes one task."""
    options = given(
        name=name,
        crontab=crontab,
        mode=mode,
        prompt=_prompt(prompt, prompt_file),
        modelId=model,
        skills=_skills(skills),
        maxIterations=max_iterations,
        notify=notify,
        timezone=timezone,
        catchUp=catch_up,
        timeoutSeconds=timeout_seconds,
        dailyTokenLimit=daily_token_limit,
        watch=given(url=watch, selector=selector) or None,
        key=key,
        enabled=not paused,
    )
    _report(ask("task.create", options), as_json)


@app.command()
def edit(
    reference: Reference,
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="A new name.")] = None,
    crontab: Annotated[str | None, _CRONTAB] = None,
    mode: Annotated[Mode | None, _MODE] = None,
    prompt: Prompt = None,
    prompt_file: PromptFile = None,
    model: Model = None,
    skills: Skills = None,
    max_iterations: Iterations = None,
    notify: Notify = None,
    timezone: Timezone = None,
    catch_up: CatchUp = None,
    timeout_seconds: Timeout = None,
    daily_token_limit: TokenLimit = None,
    watch: WatchUrl = None,
    selector: Selector = None,
    reset: Annotated[
        list[str] | None,
        typer.Option(metavar="OPTION", help="Restore a default, such as `--reset timezone`."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Change some of a task's options."""
    task = resolve(reference)
    page = given(url=watch, selector=selector)
    changes = dict.fromkeys(map(_option_name, reset or [])) | given(
        name=name,
        crontab=crontab,
        mode=mode,
        prompt=_prompt(prompt, prompt_file),
        modelId=model,
        skills=_skills(skills),
        maxIterations=max_iterations,
        notify=notify,
        timezone=timezone,
        catchUp=catch_up,
        timeoutSeconds=timeout_seconds,
        dailyTokenLimit=daily_token_limit,
        # A new page starts with no selector; a new selector keeps the page.
        watch=given(url=task.get("watch", {}).get("url")) | page if page else None,
    )
    if not changes:
        raise typer.BadParameter("give at least one option to change")
    _report(ask("task.update", {"id": task["id"], "changes": changes}), as_json)


def _prompt(text: str | None, file: Path | None) -> str | None:
    if file and text is not None:
        raise typer.BadParameter("give --prompt or --prompt-file, not both")
    return read_text(file) if file else text


def _skills(names: list[str] | None) -> object:
    return "auto" if names == ["auto"] else names or None


def _option_name(flag: str) -> str:
    """The API's name for what a flag sets."""
    first, *rest = flag.split("-")
    renamed = {"model": "modelId", "skill": "skills"}
    return renamed.get(flag, first + "".join(map(str.capitalize, rest)))


def _report(task: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(task)
    else:
        when = f"Next run: {next_run(task)}" if task["enabled"] else "It is paused"
        say(f"Saved “{task['name']}” ({task['id']}). {when}.")
