"""What the engine asks of a browser's tabs, and what it answers."""

from typing import Literal

from catcron.protocol.structs import Data, Encoded, Request
from catcron.protocol.targets import Box

Family = Literal["chromium", "firefox"]


class Visit(Data):
    tab_id: int
    url: str
    title: str
    # Of the page's own HTTP answer. Absent if none was needed, as for a place in the same page.
    status: int | None = None


class Tab(Visit, kw_only=True):
    active: bool
    window_id: int
    discarded: bool


class PageHtml(Data):
    title: str
    url: str
    html: str
    truncated: bool
    total_length: int


class ShownHtml(PageHtml):
    # The page's HTTP status.
    status: int = 200
    # The page, or data that it asked for, came from the browser's cache and may be old.
    from_cache: bool = False
    # Only if it is not HTML. Then `html` is its source.
    content_type: str | None = None
    # The first number that no control's reference has.
    next_reference: int = 1
    # What each of `find` matches. The elements of `html` are numbered from 0.
    matches: dict[str, list[int]] = {}


class FailedRequest(Data):
    url: str
    # 0 if no answer came.
    status: int


class Load(Data):
    """What was seen of a page's requests."""

    # Of those for data, each address whose last answer was a refusal or a fault.
    failures: list[FailedRequest] = []
    # The browser sent a cookie or a token of the user's.
    is_personal: bool = False
    # The address of what came, if that was no page but a feed, a PDF or the like.
    file_url: str | None = None


class RawFile(Data):
    url: str
    content_type: str
    body: bytes


class Download(RawFile):
    status: int
    # The name that the link proposes, and the answer's Content-Disposition.
    name: str = ""
    disposition: str = ""
    # The file is yet to be fetched from there.
    location: str | None = None


class Frame(Data):
    """One that is of another origin than the page around it, and so is read by itself."""

    id: int
    url: str


class FoundElement(Data):
    selector: str
    tag: str
    text: str
    visible: bool


class Sighting(Data):
    found: bool
    element: FoundElement | None = None


class OpenTab(Request[int]):
    wire_name = "tab.open"
    hosts: list[str] | None
    # Its pages get their animation frames and timers on time, although it is hidden.
    is_drawn: bool = False


class CloseTab(Request[None]):
    wire_name = "tab.close"
    tab_id: int


class ListTabs(Request[list[Tab]]):
    wire_name = "tab.list"


class NavigateTab(Request[Encoded[Visit]]):
    wire_name = "tab.navigate"
    tab_id: int
    url: str
    wait_until: bool
    timeout: float
    # So that a later `settle` can wait for them.
    follow_requests: bool
    # Load again what the tab shows, past the cache.
    afresh: bool
    # An error status with no page, for which the browser shows its own, is an answer too.
    any_status: bool = False


class ReadSource(Request[ShownHtml]):
    wire_name = "tab.readSource"
    tab_id: int
    selector: str
    remove_tags: list[str]
    max_length: int


class ReadShown(Request[ShownHtml]):
    """As XHTML, in which what is hidden is left empty."""

    wire_name = "tab.read"
    tab_id: int
    selector: str
    find: list[str]
    max_length: int
    # With this, each control gets a reference, numbered from here on.
    next_reference: int | None
    frame_id: int = 0
    # That of a control, whose number is then among the `matches`.
    reference: str | None = None


class ListFrames(Request[list[Frame]]):
    wire_name = "tab.frames"
    tab_id: int


class ReadFile(Request[Download | None]):
    """The bytes, since a browser guesses at their encoding and wraps them in a viewer.

    Without `any_answer`, it is None for a page, a redirect or an error, which a tab must load.
    """

    wire_name = "tab.readFile"
    url: str
    timeout: float
    any_answer: bool = False


class MeasureBoxes(Request[list[Box | None]]):
    """Scroll to the first if it is out of sight, and say where each is in the window."""

    wire_name = "tab.boxes"
    tab_id: int
    selectors: list[str | None]


class SettleTab(Request[Load]):
    wire_name = "tab.settle"
    tab_id: int
    selector: str
    # Parts that need not hold still.
    ignore: list[str]
    timeout: float


class CalmTab(Request[Load]):
    """Wait for what the page has begun: its load, its requests and its short timers."""

    wire_name = "tab.calm"
    tab_id: int
    # A request that has been open for longer is not waited for.
    timeout: float


class WaitInTab(Request[Encoded[Sighting]]):
    wire_name = "tab.waitFor"
    tab_id: int
    selector: str
    timeout: float
