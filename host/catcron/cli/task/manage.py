"""`catcron task`: looking at tasks, and switching them."""

import json
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from catcron.cli.arguments import flag
from catcron.cli.inputs import confirm
from catcron.cli.output import (
    AsJson,
    local_time,
    print_fields,
    print_json,
    print_table,
    say,
    say_text,
)
from catcron.cli.wording import deliveries_of, in_words, tokens_in
from catcron.protocol.errors import clip
from catcron.protocol.options import Declared, declared
from catcron.protocol.structs import convert
from catcron.protocol.targets import Clues, Target
from catcron.protocol.tasks import Options, Task
from catcron.protocol.tools import OwnTool
from catcron.rpc.client import ask
from catcron.store.folder_names import folder_of
from catcron.system import paths

app = typer.Typer()

Reference = Annotated[str, typer.Argument(metavar="TASK", help="A name, an id or its start.")]

ID_SHOWN = 8
_POWERS = {
    "logins": "read sites with your logins",
    "acts": "click and type there as you",
    "secrets": "type your saved passwords",
    "folder": "read and change a shared folder",
    "skills": "use your skills and their scripts",
    "mcp": "use your MCP servers",
    "history": "use what its earlier runs have read",
}
_SHOWN_APART = {"name", "key", "mode", "crontab", "enabled", "prompt"}


def resolve(reference: str) -> Any:
    return ask("task.resolve", {"reference": reference})


def next_run(task: dict[str, Any]) -> str:
    return local_time(task.get("nextruntime")) or ("none" if task["enabled"] else "paused")


@app.command("list")
def list_tasks(as_json: AsJson = False) -> None:
    """List every task."""
    tasks = ask("task.list")
    if as_json:
        return print_json(tasks)
    if not tasks:
        return say("No tasks. A userscript makes them, and so does `catcron task add`.")
    headings = ("ID", "NAME", "MODE", "CRONTAB", "NEXT RUN", "LAST RUN")
    return print_table(headings, map(_task_row, tasks), wrap=("NAME", "CRONTAB"))


@app.command()
def show(reference: Reference, as_json: AsJson = False) -> None:
    """Show a task's options and state."""
    task = resolve(reference)
    if as_json:
        return print_json(task)
    scripts = {script["id"]: script["name"] for script in ask("script.list")}
    typed = convert(task, Task)
    folder = paths.workspace_folder(folder_of(typed))
    last_run = (local_time(task.get("lastruntime")), task.get("lastRunStatus"))
    state = {
        "name": task["name"],
        "id": task["id"],
        "key": task.get("key"),
        "script": scripts.get(task.get("scriptId")),
        "assistant": task.get("assistant"),
        "mode": task["mode"],
        "crontab": task["crontab"],
        "schedule": ask("cron.describe", {"crontab": task["crontab"]}),
        "next run": next_run(task),
        "paused because": in_words(task.get("pausedBecause") or task.get("pausedReason")),
        "overdue since": local_time(task.get("overdueSince")),
        "last run": ", ".join(filter(None, last_run)),
        "last error": in_words(task.get("lastRunReason") or task.get("lastRunError")),
        "files": folder if task["mode"] == "internal" else None,
    }
    options = shown_options(typed).items()
    print_fields(state | {label: it for label, it in options if label not in _SHOWN_APART})
    if task.get("prompt"):
        say()
        say_text(task["prompt"])
    return None


@app.command()
def runs(
    reference: Reference,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="How many.")] = 20,
    as_json: AsJson = False,
) -> None:
    """List a task's runs, newest first."""
    found = ask("task.listRuns", {"id": resolve(reference)["id"], "limit": limit})
    if as_json:
        return print_json(found)
    if not found:
        return say("It has not run yet.")
    headings: tuple[str, ...] = ("STARTED", "STATUS", "TOOK", "TOKENS", "OUTCOME")
    rows = list(map(_run_row, found))
    if any("deliveries" in run for run in found):
        headings += ("DELIVERIES",)
        rows = [(*_run_row(run), "; ".join(deliveries_of(run))) for run in found]
    return print_table(headings, rows, wrap=("OUTCOME", "DELIVERIES"))


@app.command()
def pause(reference: Reference) -> None:
    """Take a task off its schedule."""
    task = ask("task.update", {"id": resolve(reference)["id"], "changes": {"enabled": False}})
    say(f"Paused “{task['name']}”.")


@app.command()
def resume(reference: Reference, yes: bool = flag("--yes", "Approve without asking.")) -> None:
    """Put a task back on its schedule. For an assistant's task, this is your approval."""
    task = resolve(reference)
    if powers := task.get("needsApproval"):
        show_options(convert(task, Task))
        allowed = "; ".join(_POWERS[power] for power in powers)
        say(f"“{task['assistant']}” asks that this task may {allowed}.")
        if not yes:
            confirm("Approve it?")
    changes = {"id": task["id"], "changes": {"enabled": True}}
    task = ask("task.update", changes | {"seen": task["updatetime"]})
    say(f"Resumed “{task['name']}”. Next run: {next_run(task)}.")


@app.command()
def cancel(reference: Reference) -> None:
    """End a task's run that is waiting or in progress."""
    task = resolve(reference)
    if ask("task.cancel", {"id": task["id"]}):
        say(f"Cancelled the run of “{task['name']}”.")
    else:
        say(f"“{task['name']}” has no run to cancel.")


@app.command()
def remove(reference: Reference) -> None:
    """Remove a task with its runs and its own files. A script's or a shared folder stays."""
    task = resolve(reference)
    ask("task.remove", {"id": task["id"]})
    say(f"Removed “{task['name']}”.")
    if "scriptId" in task:
        say("Its script may create it again. To keep it from running, use `catcron task pause`.")


def show_options(options: Options) -> None:
    """All of them, for the user to agree to."""
    schedule = ask("cron.describe", {"crontab": options.crontab})
    print_fields({**shown_options(options), "enabled": None, "schedule": schedule})


def shown_options(task: Options) -> dict[str, object]:
    """By their labels."""
    return dict(_shown_options(task, declared(Options)))


def _shown_options(holder: object, options: list[Declared]) -> Iterator[tuple[str, object]]:
    """`holder` is a task, or one of its options that has keys."""
    for option in options:
        value = getattr(holder, option.field.name)
        if value in (None, ""):
            continue
        if option.parts:
            yield from _shown_options(value, option.parts)
        else:
            yield option.label, _in_words(option, value)


def _step_in_words(step: Any) -> str:
    target = getattr(step, "target", None)
    given = (getattr(step, key, None) for key in ("url", "value", "secret", "key", "text"))
    said = [f"“{it}”" for it in (target and target.title(), *given) if it is not None]
    said += [f"in “{row}”"] if (row := target and target.clues and target.clues.row_title) else []
    said += [f"({key})" for key in ("confirm", "gone", "optional") if getattr(step, key, False)]
    said += [f"[{'; '.join(map(_step_in_words, step.steps))}]"] if hasattr(step, "steps") else []
    return " ".join([step.__struct_config__.tag, *said])


def _in_words(option: Declared, value: Any) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if option.name == "steps":
        return "; ".join(map(_step_in_words, value))
    if isinstance(value, list):
        return ", ".join(map(_name_of, value))
    if isinstance(value, Clues):
        return value.title
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, dict):
        return _compact(value)
    if option.metavar == "WHEN":
        return local_time(value)
    return f"{value:g} s" if option.name.endswith("Seconds") else value


def _name_of(entry: object) -> str:
    if isinstance(entry, Target):
        return entry.title()
    return entry.name if isinstance(entry, OwnTool) else str(entry)


def _task_row(task: dict[str, Any]) -> tuple[object, ...]:
    last = "overdue" if "overdueSince" in task else task.get("lastRunStatus")
    return task["id"][:ID_SHOWN], task["name"], task["mode"], task["crontab"], next_run(task), last


def _run_row(run: dict[str, Any]) -> tuple[object, ...]:
    answer = run.get("plain") or run.get("result") or _compact(run.get("data"))
    said = "nothing to report" if run.get("quiet") else answer
    has_ended = run["status"] in ("success", "error") and "starttime" in run
    return (
        local_time(run.get("starttime")),
        run["status"] + (f" (try {run['attempt']})" if "attempt" in run else ""),
        f"{(run['endtime'] - run['starttime']) / 1000:.1f} s" if has_ended else None,
        tokens_in(run["usage"]) if "usage" in run else None,
        run.get("error") or clip(" ".join(said.split()), 120),
    )


def _compact(value: object) -> str:
    return "" if value is None else json.dumps(value, ensure_ascii=False)
