"""What the recorder sees the user do, and the job that is made of it."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from catcron.protocol.reasons import Reason
from catcron.protocol.steps import SecretEntry, Step
from catcron.protocol.structs import Data
from catcron.protocol.targets import Target
from catcron.protocol.watch import Pick, Watch

MAX_GESTURES = 5000

# A `password` is that of a sign-in, and `code` a field or the button of a form for a one-time code.
# A `suggesting` field has a list, and `blank` is no control.
ControlKind = Literal["link", "signIn", "password", "code", "suggesting", "blank", "other"]


class Control(Data):
    """What the user has clicked or typed into."""

    target: Target
    # If it is in the first row of a list: the same part of whichever row is first.
    first: Target | None = None
    # Its row is known by a number or a date, so a newer one will take its place.
    is_dated: bool = False
    kind: ControlKind = "other"
    # The name under which its form sends it.
    field: str | None = None


class Gesture(Data):
    kind: Literal[
        "open",
        "click",
        "doubleClick",
        "hover",
        "fill",
        "press",
        # What came of the click or the key before.
        "download",
        "confirm",
        "decline",
        # What the user has marked.
        "expect",
        "read",
        "watch",
    ]
    tab_id: int
    # Of the tab.
    url: str
    # The same for each gesture at one element.
    element: str | None = None
    # Absent if an earlier gesture at the element has given it.
    control: Control | None = None
    # What the field holds, or the key. A secret's value is never sent.
    value: str | bool | None = None
    is_secret: bool = False
    # What a rich editor held before.
    former_text: str = ""
    pick: Pick | None = None
    ignore: list[Target] = []


Gestures = Annotated[list[Gesture], Meta(max_length=MAX_GESTURES)]


class RowChoice(Data):
    this: Target
    first: Target


class Draft(Data):
    """A job for the user to check. Nothing of it is stored."""

    name: str
    steps: list[Step]
    browser_hosts: list[str]
    secrets: list[SecretEntry]
    # For each step in the first row of a list, the two things that it may mean.
    choices: list[RowChoice]
    # What the user did that is not among the steps.
    omitted: list[Reason]
    watch: Watch | None = None
    # Words that came with the last action, and so may show that the job has worked.
    check: str | None = None
    # Of a model's run: it may have chosen what to do by what it saw.
    took_judgement: bool = False
    # Of a model's run: its task's schedule, and whom that tells.
    kept: dict[str, Any] = {}


class Trace(Data):
    """A page that a model opened, or an action of its."""

    gesture: Gesture
    # The control's kind and label.
    name: str = ""
    # It was a plain link, which may have been followed only to look.
    is_link: bool = False
    # What shows that it worked: words that came with it, or that its control went.
    check: str | None = None
    is_control_gone: bool = False
