"""`catcron task add` and `catcron task edit`."""

from collections.abc import Iterator
from typing import Annotated, Any

import typer

from catcron.cli.arguments import flag, option
from catcron.cli.inputs import confirm, given
from catcron.cli.output import AsJson, local_time, note, print_json, say, say_text, warn
from catcron.cli.schedule.when import with_time_read
from catcron.cli.task.flags import Flags, options_from, resets, with_flags
from catcron.cli.task.manage import Reference, next_run, resolve, show_options, shown_options
from catcron.cli.task.run import take_baseline
from catcron.cli.wording import in_words, warn_of
from catcron.protocol.errors import clip
from catcron.protocol.reasons import Why
from catcron.protocol.structs import convert
from catcron.protocol.tasks import WHAT_IT_DOES, WHEN_IT_RUNS, Mode, Task
from catcron.rpc.client import ask
from catcron.tasks.options.rules import read_options

app = typer.Typer()

_CRONTAB = typer.Option(metavar="EXPR", help=WHEN_IT_RUNS)
_FIELDS = set(Task.__struct_encode_fields__)
_SAY = typer.Option("--say", metavar="TEXT", help="Have the model draft it. Flags come on top.")
_MODE = typer.Option(help=WHAT_IT_DOES)


@app.command()
@with_flags
def add(
    flags: Flags,
    name: Annotated[str | None, typer.Argument(metavar="NAME")] = None,
    crontab: Annotated[str | None, _CRONTAB] = None,
    mode: Annotated[Mode | None, _MODE] = None,
    sentence: Annotated[str | None, _SAY] = None,
    yes: bool = flag("--yes", "Add the draft without asking."),
    key: str | None = option("TEXT", "A later add with it updates this task."),
    paused: bool = flag("--paused", "Add it switched off."),
    preview: bool = flag("--preview", "Print the text that --watch reads, and add nothing."),
    as_json: AsJson = False,
) -> None:
    """Add a task of your own. The same command twice makes one task.

    It makes a new watch's first read, and waits up to 30 s to say what that found.
    """
    if preview:
        _preview(flags, as_json)
        return
    crontab = crontab and with_time_read(crontab, flags.get("timezone"))
    own = given(name=name, crontab=crontab, mode=mode, key=key, enabled=not paused)
    if sentence is not None:
        task = ask("task.create", _confirmed_draft(sentence, own, flags, yes))
    elif name is None or crontab is None:
        raise typer.BadParameter("give a NAME and --crontab, or --say TEXT")
    elif (
        "watch" in flags and mode in (None, "internal") and not flags.keys() & {"notify", "deliver"}
    ):
        raise typer.BadParameter(
            "this watch would tell nobody: add --notify or --deliver CHANNEL, "
            "or --no-notify if you will read its runs yourself"
        )
    else:
        task = ask("task.create", {"mode": "internal"} | own | options_from(flags, {}))
    _report(task, as_json)
    # The same command again finds the task, which has been read already or soon will be.
    if "watch" in task and not ask("task.listRuns", {"id": task["id"], "limit": 1}):
        take_baseline(task)


@app.command()
@with_flags
def edit(
    flags: Flags,
    reference: Reference,
    name: str | None = option("TEXT", "A new name."),
    crontab: Annotated[str | None, _CRONTAB] = None,
    mode: Annotated[Mode | None, _MODE] = None,
    reset: list[str] | None = option("FLAG", "Restore a default, such as `--reset timezone`."),
    as_json: AsJson = False,
) -> None:
    """Change some of a task's options."""
    task = resolve(reference)
    changes = resets(task, reset or [])
    if "watch" in flags:
        changes["watch"] = None  # A new page starts afresh.
    changes |= options_from(flags, given(**task | changes))
    crontab = crontab and with_time_read(crontab, (task | changes).get("timezone"))
    changes |= given(name=name, crontab=crontab, mode=mode)
    if not changes:
        raise typer.BadParameter("give at least one option to change")
    edited = ask("task.update", {"id": task["id"], "changes": changes})
    if "watch" in flags and (dropped := task.get("watch", {}).keys() - edited["watch"].keys()):
        warn(f"--watch replaces the whole watch, so it has lost: {', '.join(sorted(dropped))}")
    _report(edited, as_json)
    for line in _differences(task, edited):
        (note if as_json else say)(f"  {line}")
    if "watch" in edited and edited["watch"] != task.get("watch"):
        take_baseline(edited)


@app.command()
def to_steps(
    reference: Reference,
    run: str | None = option("ID", "By default, its latest run that succeeded."),
    yes: bool = flag("--yes", "Save the steps without asking."),
    as_json: AsJson = False,
) -> None:
    """Repeat what the model did in a run, without the model. With --json, only print the steps."""
    task = resolve(reference)
    latest = ask("run.list", {"taskId": task["id"], "status": "success", "limit": 1})
    if ask("run.get", {"id": run})["run"]["taskId"] != task["id"] if run else not latest:
        raise Why.noTrail.error()
    draft = ask("run.toSteps", {"id": run or latest[0]["id"]})
    if as_json:
        return print_json(draft["steps"])
    options = {"name": draft["name"], **draft["kept"]}
    options |= {"mode": "notice", "steps": draft["steps"], "browserHosts": draft["browserHosts"]}
    show_options(read_options(options))
    for reason in draft["omitted"]:
        warn(in_words(reason))
    if draft.get("tookJudgement"):
        warn(Why.sameChoices().text)
    if not yes:
        confirm("Add this task, and pause the one that asks the model?")
    made = ask("task.create", options)
    ask("task.update", {"id": task["id"], "changes": {"enabled": False}})
    return _report(made, as_json)


def _confirmed_draft(sentence: str, own: dict[str, Any], flags: Flags, yes: bool) -> dict[str, Any]:
    draft = ask("task.draft", {"text": sentence})
    options: dict[str, Any] = draft["options"] | own | options_from(flags, draft["options"])
    if "watch" in options and not options["watch"].get("url"):
        raise typer.BadParameter("the sentence has no address: put it in, or add --watch URL")
    show_options(read_options(options))
    if options.get("watch", {}).keys() & {"as", "selector", "target", "path"} == {"as"}:
        warn("it reads the whole page, which must have just one price: or else add --label WORDS")
    if "crontab" not in own and any(it["code"] == "draftNeedsTime" for it in draft["lacks"]):
        warn(Why.draftNeedsTime().text)
    if not yes:
        confirm("Add this task?")
    return options


def _differences(before: dict[str, Any], after: dict[str, Any]) -> Iterator[str]:
    old, new = (
        shown_options(convert({it: each[it] for it in each.keys() & _FIELDS}, Task))
        for each in (before, after)
    )
    for label in old | new:
        if old.get(label) != new.get(label):
            was, now = (clip(str(each.get(label, "(none)")), 100) for each in (old, new))
            yield f"{label}: {was} → {now}"


def _preview(flags: Flags, as_json: bool) -> None:
    if "watch" not in flags:
        raise typer.BadParameter("--preview needs --watch URL")
    page = ask("watch.preview", {"watch": options_from(flags, {})["watch"]})
    if as_json:
        print_json(page)
    else:
        items = [" ".join(each.values()) for each in page.get("data", {}).get("added", [])]
        say_text("\n".join(items) or page["text"])
        if "value" in page.get("data", {}):
            note(f"As a number: {page['data']['value']}.")
        note(f"That is what a run reads at {page['url']}. No task was added.")


def _report(task: dict[str, Any], as_json: bool) -> None:
    for warning in task.get("warnings", []):
        warn(warning)
    if task["enabled"] and "until" in task and "nextruntime" not in task:
        warn(f"its schedule has no time left before --until ({local_time(task['until'])})")
    warn_of(ask("task.exposure", {"options": task}))
    if as_json:
        print_json(task)
    else:
        when = f"Next run: {next_run(task)}" if task["enabled"] else "It is paused"
        say(f"Saved “{task['name']}” ({task['id']}). {when}.")
