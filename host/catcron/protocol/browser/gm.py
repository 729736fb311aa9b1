"""What the engine asks of a browser for a script's `GM_*` functions."""

from typing import Annotated, Literal

from msgspec import Meta

from catcron.protocol.structs import Data, Params, Request

SameSite = Literal["no_restriction", "lax", "strict", "unspecified"]
MenuText = Annotated[str, Meta(max_length=1000)]


class MenuInput(Params, omit_defaults=True):
    """A field beside the entry, whose text goes with the click."""

    text: Annotated[str, Meta(max_length=10_000)] = ""
    hint: Annotated[str, Meta(max_length=1000)] | None = None


class Command(Params):
    """An entry of a script's menu."""

    id: MenuText
    name: MenuText
    title: MenuText | None = None
    input: MenuInput | None = None


class ShowTab(Request[int]):
    """A tab for the user to see, unlike a work tab."""

    wire_name = "tab.show"
    url: str
    active: bool
    pinned: bool
    # The tab to open it beside.
    after: int | None = None


class CloseNotice(Request[None]):
    wire_name = "notice.close"
    script_id: str
    id: str


class WriteClipboard(Request[None]):
    wire_name = "clipboard.write"
    text: str


class Cookie(Data):
    name: str
    value: str
    domain: str
    path: str
    secure: bool
    http_only: bool
    host_only: bool
    session: bool
    same_site: SameSite
    # In seconds, as browsers have it.
    expiration_date: float | None = None


class ListCookies(Request[list[Cookie]]):
    wire_name = "cookie.list"
    url: str | None = None
    domain: str | None = None
    name: str | None = None
    path: str | None = None


class SetCookie(Request[None]):
    wire_name = "cookie.set"
    url: str
    name: str
    value: str
    domain: str | None = None
    path: str | None = None
    secure: bool = False
    http_only: bool = False
    same_site: SameSite | None = None
    expiration_date: float | None = None


class RemoveCookie(Request[None]):
    wire_name = "cookie.remove"
    url: str
    name: str
