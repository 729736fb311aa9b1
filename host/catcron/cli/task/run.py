"""`catcron task run`."""

import json
import math
import sys
import time
from typing import Any, get_args

import typer

from catcron.cli.arguments import option
from catcron.cli.output import AsJson, note, print_json, say_text, warn
from catcron.cli.task.manage import Reference
from catcron.cli.wording import deliveries_of, in_words, spending
from catcron.protocol.errors import clip
from catcron.protocol.reasons import Why
from catcron.protocol.tasks import Lack
from catcron.rpc.client import Client, connected

app = typer.Typer()

# How long a run may wait for a page before the command leaves it waiting.
LISTENER_SECONDS = 3
STILL_WAITING = 3
_RUNS_COMPARED = 10
_NOTHING_NEW = [
    why.name for why in (Why.unchanged, Why.firstRead, Why.firstReadEmpty, Why.conditionNotMet)
]
FIRST_TRY_SECONDS = 15
BASELINE_SECONDS = 30


@app.command()
def run(
    reference: Reference,
    wait: bool = option(None, "Follow the run to its end.", default=True),
    text: str | None = option("TEXT", "For this run; - reads stdin.", "--input"),
    as_json: AsJson = False,
) -> None:
    """Run a task now, show its progress, and print the answer.

    Ctrl-C stops the waiting, and not the run. It waits up to 15 s for each channel's first try.
    """
    with connected() as engine:
        task = engine.call("task.resolve", {"reference": reference})
        engine.call("changes.watch")
        found = _start(engine, task["id"], sys.stdin.read() if text == "-" else text)
        if wait:
            try:
                found = _follow(engine, found["id"], task)
                found = _after_first_tries(engine, found)
            except KeyboardInterrupt:
                note(f"The run goes on. `catcron task cancel {task['id']}` ends it.")
                raise
    if as_json:
        print_json(found)
    elif "data" in found and found["status"] == "success":
        print_json(found["data"])
    elif found.get("result"):
        say_text(found["result"])
    for line in deliveries_of(found):
        note(f"  {line}")
    raise typer.Exit(_conclude(found, wait))


def take_baseline(task: dict[str, Any]) -> None:
    """So that changes count from the save. Not of one that is paused, or whose steps would act."""
    if not task["enabled"] or "steps" in task:
        return
    with connected() as engine:
        found, deadline = _start(engine, task["id"], None), time.monotonic() + BASELINE_SECONDS
        while _is_being_read(engine, task, found) and time.monotonic() < deadline:
            time.sleep(0.05)
            found = engine.call("run.get", {"id": found["id"]})["run"]
    why = in_words(found.get("reason") or found.get("error"))
    if found["status"] == "error":
        warn(f"its first read failed: {why}")
    elif found["status"] in ("waiting", "running"):
        note(f"Its first read is {found['status']}. `catcron task runs {task['id']}` will show it.")
    else:
        note(why or found.get("result", "Read the page."))


def _is_being_read(engine: Client, task: dict[str, Any], run: dict[str, Any]) -> bool:
    """A note says that a try has failed, and the next may be minutes away."""
    is_open = run["status"] in ("waiting", "running") and not run.get("notes")
    return is_open and not _needs_page(engine, task)


def _start(engine: Client, task_id: str, text: str | None) -> Any:
    """The run that answers our request: a new one, or the waiting one that it collapsed into."""
    query = {"id": task_id, "limit": _RUNS_COMPARED}
    earlier = engine.call("task.listRuns", query)
    taken = {run["id"] for run in earlier if run["status"] != "waiting"}
    engine.call("task.runNow", {"id": task_id, "input": text})
    fresh = [run for run in engine.call("task.listRuns", query) if run["id"] not in taken]
    return next((run for run in fresh if "scheduledAt" not in run), fresh[0])


def _follow(engine: Client, run_id: str, task: dict[str, Any]) -> Any:
    status, steps_shown, patience = None, 0, time.monotonic() + LISTENER_SECONDS
    notes_shown: list[str] = []
    log_shown = 0
    while True:
        detail = engine.call("run.get", {"id": run_id})
        found = detail["run"]
        if found["status"] != status and found["status"] in ("waiting", "running"):
            note(f"{found['status'].capitalize()}…")
        for message in detail["messages"][steps_shown:]:
            _show_tool_calls(message)
        for line in found.get("notes", []):
            if line not in notes_shown:
                note(f"  {line}")
        notes_shown = found.get("notes", [])
        log_shown = _show_log(detail.get("log", []), log_shown)
        if found["status"] == "running":
            patience = math.inf
        elif patience == math.inf:  # Its watch has found a change, and now it needs a page.
            patience = time.monotonic() + LISTENER_SECONDS
        status, steps_shown = found["status"], len(detail["messages"])
        needs_page = status == "waiting" and _needs_page(engine, task)
        if needs_page and time.monotonic() < patience:
            time.sleep(0.1)
        elif status == "running" or (status == "waiting" and not needs_page):
            engine.receive()  # Something has changed.
        else:
            return found


def _after_first_tries(engine: Client, run: Any) -> Any:
    """The run, once each of its channels has been tried, or that has taken too long."""
    deadline = time.monotonic() + FIRST_TRY_SECONDS
    while any(map(_is_untried, run.get("deliveries", []))) and time.monotonic() < deadline:
        time.sleep(0.1)
        run = engine.call("run.get", {"id": run["id"]})["run"]
    return run


def _is_untried(delivery: dict[str, Any]) -> bool:
    return delivery["status"] == "pending" and "error" not in delivery


def _needs_page(engine: Client, task: dict[str, Any]) -> bool:
    rows = engine.call("task.table", {"taskId": task["id"]})["rows"]
    return any(row.get("waitsFor") in get_args(Lack) for row in rows)


def _show_log(lines: list[dict[str, Any]], after: int) -> int:
    """The number of the last line that has now been shown."""
    for line in lines:
        if line["seq"] > after:
            note(f"  {line['level']}: {line['message']}")
    return int(lines[-1]["seq"]) if lines else after


def _show_tool_calls(message: dict[str, Any]) -> None:
    for part in message["parts"]:
        if part["type"] == "toolCall":
            arguments = json.dumps(part["arguments"], ensure_ascii=False)
            note(f"  {part['name']} {clip(part.get('malformed', arguments), 100)}")


def _conclude(found: dict[str, Any], waited: bool) -> int:
    status, usage = found["status"], found.get("usage", {})
    if status == "success":
        if found.get("quiet"):
            note("The model had nothing to report.")
        note(f"Done{spending(usage)}.")
        return 0
    why = in_words(found.get("reason") or found.get("error"))
    if found.get("reason", {}).get("code") in _NOTHING_NEW:
        note(why)
        return 1  # As with grep, so that `task run WATCH && …` goes on only after a change.
    if status not in ("waiting", "running"):
        verdict = "failed" if status == "error" else f"was {status}"
        note(f"catcron: the run {verdict}: {why}")
        return 1
    if waited:
        note(
            "The run waits for the browser, or for a page that listens. "
            f"`catcron task cancel {found['taskId']}` drops it."
        )
        return STILL_WAITING
    note(f"The run is {status}.")
    return 0
