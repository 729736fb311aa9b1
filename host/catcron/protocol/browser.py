"""What the engine asks of a browser, and what it answers."""

from typing import Any, Literal

from msgspec import Raw

from catcron.protocol.reasons import Reason, Words
from catcron.protocol.scripts import Injection
from catcron.protocol.structs import Data, Encoded, Request
from catcron.protocol.tasks import Run, Trigger

Family = Literal["chromium", "firefox"]


class Visit(Data):
    tab_id: int
    url: str
    title: str


class Tab(Visit):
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


class FoundElement(Data):
    selector: str
    tag: str
    text: str
    visible: bool


class Sighting(Data):
    found: bool
    element: FoundElement | None = None


class Fire(Request[Raw], kw_only=True):
    wire_name = "task.trigger"
    # Absent for the listeners of the connection itself.
    context: str | None = None
    listener_ids: list[int]
    trigger: Trigger
    # How long a callback of this task that has not settled keeps the page from starting another.
    overlap_ms: int


class GiveResult(Request[None], kw_only=True):
    wire_name = "task.result"
    context: str | None = None
    listener_ids: list[int]
    run: Run


class CallTool(Request[Raw], kw_only=True):
    """To the page that serves the handler."""

    wire_name = "tool.call"
    context: str | None = None
    # One of the two: a task's tool, or one that the page lent to a turn of a conversation.
    task_id: str | None = None
    turn_id: str | None = None
    name: str
    arguments: dict[str, Any]


class SkillFrames(Request[None]):
    """Every skill script that should have a sandbox now."""

    wire_name = "skill.frames"
    injections: list[Injection]


class Notice(Request[None]):
    """A browser notification."""

    wire_name = "notice.show"
    title: str
    # It is stored and sent as English, with its code in `reason`.
    message: Words
    task_id: str | None = None
    run_id: str | None = None
    script_id: str | None = None
    reason: Reason | None = None
    title_reason: Reason | None = None
    # The rest are a script's own, from `GM_notification`.
    id: str | None = None
    image: str | None = None
    timeout: float | None = None
    silent: bool = False


class ValueChanged(Request[None]):
    wire_name = "gm.valueChanged"
    context: str | None
    name: str
    value: str | None


class Changed(Request[None]):
    wire_name = "changed"


class OpenTab(Request[int]):
    wire_name = "tab.open"
    hosts: list[str] | None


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


class ReadSource(Request[ShownHtml]):
    wire_name = "tab.readSource"
    tab_id: int
    selector: str
    remove_tags: list[str]
    max_length: int


class ReadShown(Request[ShownHtml]):
    """Without what is hidden, and what `ignore` matches."""

    wire_name = "tab.read"
    tab_id: int
    selector: str
    ignore: list[str]
    max_length: int
    # With this, each control gets a reference, numbered from here on.
    next_reference: int | None


class SettleTab(Request[None]):
    wire_name = "tab.settle"
    tab_id: int
    selector: str
    # Parts that need not hold still.
    ignore: list[str]
    timeout: float


class WaitInTab(Request[Encoded[Sighting]]):
    wire_name = "tab.waitFor"
    tab_id: int
    selector: str
    timeout: float
