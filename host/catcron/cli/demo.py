"""`catcron demo`."""

import contextlib
import itertools
from collections.abc import Generator

import typer

from catcron.cli.output import local_time, say
from catcron.protocol.tasks import Trigger
from catcron.setup.installation import SetupError
from catcron.system import signals

app = typer.Typer()

RUNS_UNATTENDED = 3


@app.command()
def demo() -> None:
    """Watch a userscript's task fire, in a throwaway browser profile. It needs no key."""
    # A web server and more, which no other command needs.
    from catcron.setup.demo import in_browser, over_stdio, sandbox

    signals.interrupt_on_ending()
    with sandbox.throwaway_home() as folder:
        if browser := in_browser.find_browser():
            in_window = in_browser.has_display()
            say(f"Starting {browser}{'' if in_window else ', headless,'} in a throwaway profile.")
            say(f"Its page runs {in_browser.SCRIPT}")
            if in_window:
                say("Close its window or press Ctrl-C to end the demo.")
            try:
                runs = in_browser.page_runs(browser, folder)
                _print_runs(runs, "in the page", None if in_window else RUNS_UNATTENDED)
            except SetupError as error:
                say(f"The browser could not show the demo: {error}")
                browser = None
        else:
            say("No browser that the demo can use was found (Chromium, Brave or Edge).")
        if not browser:
            say("Showing the same task over stdio, through a real catcron-host.")
            _print_runs(over_stdio.stdio_runs(), "over stdio", RUNS_UNATTENDED)
    say("Done. The demo left nothing behind.")


def _print_runs(runs: Generator[Trigger, None, None], where: str, count: int | None) -> None:
    with contextlib.closing(runs):
        for number, trigger in enumerate(itertools.islice(runs, count), start=1):
            due = local_time(trigger.scheduled_at or trigger.triggered_at)
            say(f"run {number}: “{trigger.name}”, due {due}, handled {where}")
