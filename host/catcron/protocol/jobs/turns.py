"""What the engine and a worker say during a model's turn."""

from typing import Any

import msgspec

from catcron.protocol.browser.actions import Action
from catcron.protocol.browser.tabs import RawFile, ShownHtml
from catcron.protocol.conversations import ChatMessage, TurnFailure, TurnResult
from catcron.protocol.messages import Message, Text, Thinking
from catcron.protocol.models import Limits
from catcron.protocol.reasons import Words, clip_words, texts
from catcron.protocol.settings import Settings
from catcron.protocol.steps import RunFile
from catcron.protocol.structs import Data, R, Request
from catcron.protocol.tasks import Outcome, Run, Skills, Task, Usage
from catcron.protocol.tools import OwnTool

# After a `PageAction` that fails with another code, the action may have been made.
NOT_MADE = ("notFound", "notDelivered", "forbidden", "conflict", "invalidParams")
NOTES_KEPT = 12
MAX_NOTE_CHARACTERS = 700


class PastRun(msgspec.Struct):
    run: Run
    # Its messages as they were stored. Empty for all but the latest runs.
    transcript: list[msgspec.Raw]


class TurnJob(Request[R], kw_only=True):
    """What any turn is given: its model, its tools and its limits."""

    settings: Settings
    model_id: str | None
    # When the engine will end the turn, on the steady clock that all processes share.
    deadline: float
    max_calls: int
    # The name of the folder that its files are in.
    folder: str
    # The hosts that it may read with the user's logins. If any, all fetching is held to them.
    browser_hosts: list[str]
    # The model may also click and fill there, in one tab that lasts the turn.
    browser_acts: bool = False
    skills: Skills | None
    tools: list[OwnTool]
    own_tools_only: bool = False
    mcp: list[str] = []
    # Whether to send a `ReplyDelta` for each piece of a reply.
    streams: bool = False
    # The runs that it remembers, oldest first.
    past: list[PastRun]
    # What the model's server has said in earlier turns.
    limits: Limits | None = None


class RunJob(TurnJob[Outcome], kw_only=True):
    wire_name = "run"
    task: Task
    run: Run
    # These follow the prompt: what `run` was given, and what the watch found.
    input: str | None = None
    report: str | None = None


class ChatJob(TurnJob[str | TurnFailure], kw_only=True):
    """The answer is the model's, or why there is none."""

    wire_name = "chat"
    system: str | None
    history: list[ChatMessage]
    text: str
    # The task whose runs the conversation is about, if any.
    task: Task | None


class AskJob(TurnJob[dict[str, Any]], kw_only=True):
    """One question of catcron's own, with no tools. The answer fits the schema."""

    wire_name = "ask"
    system: str
    question: str
    schema: dict[str, Any]


class TurnUpdate(Request[Words | None]):
    """Progress to store at once. The reply is null, or the reason why the turn must stop."""

    wire_name = "turn.update"
    message: Message | None = None
    usage: Usage = Usage()
    note: Words | None = None
    # The total so far of a reply that is being written. Budgets leave it aside, so it can finish.
    streaming: Usage | None = None
    # The turn is about to do something that must not be done twice.
    acts: bool = False
    limits: Limits | None = None
    wrote: RunFile | None = None
    # The path of a file or a folder.
    deleted: str | None = None


class ReplyDelta(Request[None]):
    """A piece of a reply, to be passed on and not stored."""

    wire_name = "turn.delta"
    part: Text | Thinking


class PageRequest(Request[ShownHtml | str]):
    """The answer is the page, or the address of the file that the browser was given instead."""

    wire_name = "page.read"
    # Empty for the page that a run's own tab shows.
    url: str
    selector: str | None = None


class PageFile(Request[RawFile | None]):
    """With the user's logins."""

    wire_name = "page.file"
    url: str


class Acted(Data):
    # Its kind and label.
    control: str
    # It led to this file, and not to a page.
    file_url: str | None = None


class PageAction(Request[Acted]):
    wire_name = "page.act"
    reference: str
    action: Action


def add_note(to: Run | TurnResult, note: Words | None) -> None:
    if note:
        to.note_reasons = [*to.note_reasons, clip_words(note, MAX_NOTE_CHARACTERS)][-NOTES_KEPT:]
        to.notes = texts(to.note_reasons)
