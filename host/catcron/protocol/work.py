"""What the engine and a worker say during a run. Both sides are always the same release."""

import msgspec

from catcron.protocol.browser import ShownHtml
from catcron.protocol.errors import clip
from catcron.protocol.messages import Message
from catcron.protocol.settings import Settings
from catcron.protocol.structs import Request
from catcron.protocol.tasks import Outcome, Run, Task, Usage

NOTES_KEPT = 12
MAX_NOTE_CHARACTERS = 700


class PastRun(msgspec.Struct):
    run: Run
    # Its messages as they were stored. Empty for all but the latest runs.
    steps: list[msgspec.Raw]


class RunJob(Request[Outcome]):
    wire_name = "run"
    task: Task
    run: Run
    settings: Settings
    # Oldest first.
    past: list[PastRun]
    # The hosts that the task may read with the user's logins. If any, all fetching is held to them.
    browser_hosts: list[str]
    # When the engine will end the run, on the steady clock that all processes share.
    deadline: float
    # These follow the prompt: what `run` was given, and what the watch found.
    input: str | None = None
    report: str | None = None


class Step(Request[str | None]):
    """Progress to store at once. The reply is null, or the reason why the run must stop."""

    wire_name = "run.step"
    message: Message | None = None
    usage: Usage = Usage()
    note: str | None = None
    # The total of a reply that is being written, which is not held against that reply.
    streaming: Usage | None = None
    # The run is about to do something that must not be done twice.
    acts: bool = False


def with_note(notes: list[str], note: str, once: bool = False) -> list[str]:
    """The notes to keep, when a step has brought another."""
    note = clip(note, MAX_NOTE_CHARACTERS)
    return notes if once and note in notes else [*notes, note][-NOTES_KEPT:]


class PageRequest(Request[ShownHtml]):
    wire_name = "page.read"
    # Empty for the page that a run's own tab shows.
    url: str
    selector: str | None = None


class PageAction(Request[str]):
    """The answer is the name of the control."""

    wire_name = "page.act"
    reference: str
    # The text to fill in, or None for a click.
    value: str | None
