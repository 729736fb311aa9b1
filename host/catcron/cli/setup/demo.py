"""`catcron demo`."""

import contextlib
import json
from collections.abc import Generator

from catcron.cli.output import local_time, say
from catcron.protocol.tasks import Run, Trigger
from catcron.rpc.client import ask
from catcron.setup.installation import SetupError
from catcron.system import signals

RUNS_UNATTENDED = 3


def demo() -> None:
    """Show tasks running, in a throwaway profile. It needs no key."""
    # A web server and more, which no other command needs.
    from catcron.setup.demo import in_browser, over_stdio, sandbox, stand_in

    signals.interrupt_on_ending()
    with sandbox.throwaway_home() as folder, stand_in.as_default_model():
        say("A built-in stand-in takes the place of a model, so the demo needs no key.")
        if browser := in_browser.find_browser():
            in_window = in_browser.has_display()
            say(f"Starting {browser}{'' if in_window else ', headless,'} in a throwaway profile.")
            say(f"Its page runs {in_browser.SCRIPT}")
            if in_window:
                say("Close its window or press Ctrl-C to end the demo.")
            try:
                runs = in_browser.page_runs(browser, folder)
                _print_runs(runs, "in the page", None if in_window else RUNS_UNATTENDED, others=2)
            except SetupError as error:
                say(f"The browser could not show the demo: {error}")
                browser = None
        else:
            say("No browser that the demo can use was found (Chromium, Brave or Edge).")
        if not browser:
            say("Showing the tasks that need none over stdio, through a real catcron-host.")
            _print_runs(over_stdio.stdio_runs(), "over stdio", RUNS_UNATTENDED, others=1)
    say("Done. The demo left nothing behind.")


def _print_runs(
    runs: Generator[Trigger | Run, None, None], where: str, count: int | None, others: int
) -> None:
    """With a count, it ends after that many event runs and the `others`."""
    handled = 0
    with contextlib.closing(runs):
        for run in runs:
            if isinstance(run, Run):
                (_print_job if run.steps else _print_internal_run)(run)
                others -= 1
            elif handled != count:
                handled += 1
                due = local_time(run.scheduled_at or run.triggered_at)
                say(f"event run {handled}: “{run.name}”, due {due}, handled {where}")
            if not others and handled == count:
                return


def _print_job(run: Run) -> None:
    if run.status != "success":
        raise SetupError(f"its job failed: {run.error}")
    task = ask("task.get", {"id": run.task_id})
    say(f"job: “{task['name']}”, replayed in a hidden tab with no model")
    for step, result in zip(task["steps"], run.steps or [], strict=True):
        what = step.get("url") or step.get("text") or " in ".join(step["target"].values())
        say(f"  {step['do']} {what} ({result.milliseconds} ms)")
    say(f"  its result: {run.result}")


def _print_internal_run(run: Run) -> None:
    if run.status != "success":
        raise SetupError(f"the internal run, against the stand-in, failed: {run.error}")
    task = ask("task.get", {"id": run.task_id})
    say(f"internal run: “{task['name']}”, with the prompt “{task['prompt']}”")
    for message in ask("run.get", {"id": run.id})["messages"]:
        for part in message["parts"]:
            if part["type"] == "toolCall":
                say(f"  the stand-in called {part['name']} {json.dumps(part['arguments'])}")
    say(f"  the stand-in answered: {run.result}")
