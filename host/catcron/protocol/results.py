"""What tasks have found: their runs as news, and their numbers over time."""

from datetime import date
from typing import Any

from catcron.protocol.reasons import Words
from catcron.protocol.steps import RunFile
from catcron.protocol.structs import Data
from catcron.protocol.tasks import Run, Status
from catcron.protocol.watch import ShownChange

Number = int | float
# Epoch milliseconds, and the number then.
Sample = tuple[int, Number]


class ListedRun(Run, kw_only=True):
    task_name: str
    read: bool
    # The start of what it has to say, as one line of plain text.
    line: str = ""


class Trend(Data):
    """One of a task's numbers over a stretch of time."""

    name: str
    # Oldest first. Many samples are thinned out, and their peaks are kept.
    points: list[Sample]
    # The newest, as its page writes it.
    text: str | None = None
    # The thresholds of its watch.
    below: float | None = None
    above: float | None = None


class Tile(Data):
    task_id: str
    task_name: str
    trend: Trend


class Story(Data):
    """A run with news, as short as the Results page shows it."""

    # Of the run, and then of those just before it that said the same.
    ids: list[str]
    task_id: str
    task_name: str
    time: int
    read: bool
    error: Words | None = None
    text: str | None = None
    data: Any = None
    change: ShownChange | None = None
    files: list[RunFile] | None = None
    # The run's own page has more.
    is_cut: bool = False
    is_undelivered: bool = False


class RunCount(Data):
    task_id: str
    task_name: str
    count: int
    status: Status | None = None


class Day(Data):
    day: date
    stories: list[Story]
    # The tasks that had more stories than a day shows of one task.
    more: list[RunCount]
    # How many runs had nothing to say, and on request whose they were.
    quiet: int
    quiet_tasks: list[RunCount] | None = None


class Feed(Data):
    days: list[Day]
    has_more: bool
    unread: int
    tiles: list[Tile]


def is_json(result: str) -> bool:
    """Of a run that has data: its text only repeats that."""
    return result.lstrip().startswith(("```", "{"))
