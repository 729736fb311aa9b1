"""Acting in a tab: what the engine asks of a browser, and what a script is told."""

from typing import Any, Literal

from catcron.protocol.browser.tabs import Download
from catcron.protocol.keys import KeyPress
from catcron.protocol.structs import Data, Encoded, Request

Direction = Literal["up", "down", "top", "bottom"]
World = Literal["ISOLATED", "MAIN"]


class NewTab(Data):
    tab_id: int
    url: str


class Effects(Data):
    navigated: bool
    url: str
    in_work_tab: bool
    # The address of a link that asks for a new tab. The browser has not followed it.
    opens: str | None = None
    # A tab that the page itself opened.
    popup: NewTab | None = None
    # The kind and label of the control that a reference named.
    control: str | None = None
    # The address of a link that asks for its file to be saved. The browser has not followed it.
    file_url: str | None = None
    # It was a plain link, and no script of the page took the click over.
    followed_link: bool = False
    # Why the page that it led to did not load.
    load_failure: str | None = None


class ActionResult(Data):
    success: bool
    navigated: bool
    url: str
    new_tab: NewTab | None = None


class ScrollPosition(Data):
    scroll_top: float
    scroll_height: float
    client_height: float
    at_bottom: bool


class Screenshot(Data):
    data_url: str
    path: str | None = None
    size: int | None = None


class Spot(Data):
    """An element by its number in the latest `tab.read`, and the row that must still be as then."""

    element: int
    row: int


class Action(Data):
    kind: Literal["click", "doubleClick", "hover", "fill", "press", "download"]
    value: str | None = None
    key: KeyPress | None = None
    # Say yes if the page asks.
    confirm: bool = False
    # The value is a secret, which only a field of this host may get.
    secret_host: str | None = None


class TakeDownload(Request[Download]):
    """The file to which the latest `download` action has led."""

    wire_name = "tab.takeDownload"
    tab_id: int
    frame_id: int
    timeout: float


class ActInTab(Request[Effects]):
    wire_name = "tab.act"
    tab_id: int
    action: Action
    # At most one of these. With none, it is what was last clicked or filled.
    selector: str | None = None
    # One that `tab.read` gave out.
    reference: str | None = None
    spot: Spot | None = None
    frame_id: int = 0


class ScrollTab(Request[Encoded[ScrollPosition]]):
    wire_name = "tab.scroll"
    tab_id: int
    direction: Direction
    selector: str | None


class ExecuteInTab(Request[Encoded[Any]]):
    wire_name = "tab.execute"
    tab_id: int
    code: str
    world: World
    # Each caller's isolated code has a world of its own.
    world_id: str


class MonitorTab(Request[Encoded[Any]]):
    """The answer is `{dialogs, addedNodes}`, of those since the start."""

    wire_name = "tab.monitor"
    tab_id: int
    action: Literal["start", "peek", "stop"]


class CaptureTab(Request[bytes]):
    wire_name = "tab.screenshot"
    tab_id: int
    selector: str | None
    full_page: bool
    quality: int
