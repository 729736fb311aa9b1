"""`catcron results`."""

import itertools
import json
import shutil
import sys
import textwrap
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from catcron.cli.arguments import flag, option
from catcron.cli.inputs import given
from catcron.cli.output import AsJson, note, print_json, say
from catcron.cli.schedule.when import read_past
from catcron.cli.wording import deliveries_of, in_words
from catcron.protocol.errors import clip
from catcron.protocol.results import is_json
from catcron.rpc.client import Client, connected
from catcron.system.clocks import local_zone
from catcron.system.terminal import is_terminal

SHOWN_BY_DEFAULT = 50
RUNS_A_PAGE = 200
_MARGIN = " " * 9
_WIDEST = 100


def results(
    since: str | None = option("WHEN", "Such as 3d, yesterday or 2027-01-05."),
    task: str | None = option("TASK", "One task.", "--task"),
    search: str | None = option("WORDS", "Only results that have these."),
    unread: bool = flag("--unread", "Only what is unread, which is then marked as read."),
    as_json: AsJson = False,
) -> None:
    """Show what the tasks have found, and their failures, newest first."""
    with connected() as engine:
        task_id = task and engine.call("task.resolve", {"reference": task})["id"]
        query = given(since=since and read_past(since), taskId=task_id, search=search)
        found = _news(engine, query | {"news": True, "unread": unread})
        runs = list(found if since or unread else itertools.islice(found, SHOWN_BY_DEFAULT))
        if as_json:
            print_json(runs)
        else:
            _show(runs)
            if next(found, None):
                note(f"These are the newest {SHOWN_BY_DEFAULT}. --since WHEN goes further back.")
        for at in range(0, len(runs) if unread else 0, RUNS_A_PAGE):
            engine.call("run.markRead", {"ids": [it["id"] for it in runs[at : at + RUNS_A_PAGE]]})


def _news(engine: Client, query: dict[str, object]) -> Iterator[Any]:
    while page := engine.call("run.list", query | {"limit": RUNS_A_PAGE}):
        yield from page
        query = query | {"olderThan": page[-1]["id"]}


def _show(runs: list[Any]) -> None:
    if not runs:
        say("No news.")
    for number, (day, of_day) in enumerate(itertools.groupby(runs, lambda it: _end(it).date())):
        if number:
            say()
        say(f"{day:%A %Y-%m-%d}")
        for run, count in _without_repeats(list(of_day)):
            remarks = ["failed"] * (run["status"] == "error") + [f"{count} times"] * (count > 1)
            heading = " · ".join([clip(run["taskName"], _WIDEST), *remarks])
            say(f"{' ' if run['read'] else '●'} {_end(run):%H:%M}  {heading}")
            for line in _lines(run):
                _say_indented(line)


def _without_repeats(runs: list[Any]) -> list[list[Any]]:
    """Each run with how many times in a row its task said that."""
    counted: list[list[Any]] = []
    latest: dict[str, list[Any]] = {}
    for run in runs:
        newer = latest.get(run["taskId"])
        if newer and (lines := _lines(run)) and lines == _lines(newer[0]):
            newer[1] += 1
        else:
            latest[run["taskId"]] = [run, 1]
            counted.append(latest[run["taskId"]])
    return counted


def _lines(run: dict[str, Any]) -> list[str]:
    data, text = run.get("data"), run.get("result", "")
    if run["status"] == "error":
        text = in_words(run.get("reason") or run.get("error"))
    elif data is not None and (not text or is_json(text)):
        pairs = data.items() if isinstance(data, dict) and data else [("data", data)]
        text = "\n".join(f"{name}: {_spelled(value)}" for name, value in pairs)
    elif "plain" in run:
        from catcron.agent.rendering import as_plain_text  # Costly, and `--help` imports this.

        text = as_plain_text(text, with_links=True)
    unsent = [each for each in run.get("deliveries", []) if each["status"] == "failed"]
    wrote = [f"wrote {each['path']}" for each in run.get("written", [])]
    return [
        *text.strip().expandtabs(4).splitlines(),
        *wrote,
        *deliveries_of({"deliveries": unsent}),
    ]


def _spelled(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _say_indented(line: str) -> None:
    """In a pipe a line stays whole, and an address does anywhere."""
    width = min(shutil.get_terminal_size().columns, _WIDEST) - len(_MARGIN) - 1
    is_wrapped = is_terminal(sys.stdout) and line.strip()
    wrapper = textwrap.TextWrapper(max(width, 20), break_long_words=False, break_on_hyphens=False)
    for part in wrapper.wrap(line) if is_wrapped else [line]:
        say(f"{_MARGIN}{part}".rstrip())


def _end(run: dict[str, Any]) -> datetime:
    return datetime.fromtimestamp(run["endtime"] / 1000, local_zone())
