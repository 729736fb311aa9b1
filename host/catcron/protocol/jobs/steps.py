"""What the engine asks a worker about the page that a step is at, and about a recording."""

from typing import Any, Literal

from catcron.protocol.browser.actions import Spot
from catcron.protocol.browser.tabs import ShownHtml
from catcron.protocol.reasons import Words
from catcron.protocol.recording import Control, Draft, Gestures, Trace
from catcron.protocol.structs import Data, Request
from catcron.protocol.targets import Candidate, Doubt, Learned, Target
from catcron.protocol.watch import ReadAs


class Sight(Data):
    # With `unsure`, something like it is there, so it is neither to be used nor taken for gone.
    presence: Literal["there", "absent", "unsure"]
    spot: Spot | None = None
    frame_id: int = 0
    # Why it was not found, or could not be read.
    problem: Words | None = None
    # The page is a check for robots, or asks for a sign-in or a code.
    wall: Words | None = None
    doubt: Doubt | None = None
    # Of the candidates, those that may be the control under another name.
    choices: list[Candidate] = []
    learned: Learned = {}
    value: Any = None
    text: str = ""


class LookFor(Request[Sight]):
    """A target or a text. With neither, the answer has all of the page's text."""

    wire_name = "steps.lookFor"
    page: ShownHtml
    target: Target | None = None
    text: str | None = None
    # The text does not count where the page denies it.
    is_affirmed: bool = False
    # It is to be used, and not read.
    is_control: bool = False
    read_as: ReadAs | None = None
    learned: Learned = {}
    # How many earlier steps have the same target, as `#submit` on another page.
    occurrence: int = 0
    with_candidates: bool = False
    with_choices: bool = False
    # The host of the frame that the page is in.
    frame: str | None = None
    # An earlier step has chosen a record afresh, so the page may be about another one.
    is_any_record: bool = False


class DescribeControl(Request[Control]):
    wire_name = "record.describe"
    page: ShownHtml
    # By its number in the page.
    element: int
    is_in_frame: bool = False


class ComposeJob(Request[Draft]):
    wire_name = "record.compose"
    gestures: Gestures
    # Each address that the tabs have asked for, with the stops of a redirect.
    visited: list[str]
    # The page at the last action, and at the end.
    before: ShownHtml | None = None
    after: ShownHtml | None = None


class NoteAction(Request[Trace]):
    wire_name = "steps.noteAction"
    trace: Trace
    before: ShownHtml
    # By its number in that page. None if it could not be found there.
    element: int | None
    after: ShownHtml | None


class ComposeTrail(Request[Draft]):
    wire_name = "steps.composeTrail"
    trail: list[Trace]
    prompt: str
