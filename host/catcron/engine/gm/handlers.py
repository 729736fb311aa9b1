"""The `GM_*` functions that need no file of their own: the clipboard, tabs and requests."""

from typing import Annotated, Literal

from msgspec import Meta

from catcron.engine.browser.browsers import Browsers
from catcron.engine.browser.context import Context
from catcron.engine.browser.opened_tabs import OpenedTabs
from catcron.engine.connection import Connection
from catcron.protocol.browser.gm import ShowTab, WriteClipboard
from catcron.protocol.scripts import Script
from catcron.protocol.structs import Data, Params
from catcron.protocol.tasks import Url
from catcron.scripts import grants
from catcron.scripts.reach import Reach
from catcron.web.hosts import host_of

MAX_RESPONSE_BYTES = 16 * 1024 * 1024
DEFAULT_TIMEOUT_MS = 120_000

# Longer than other addresses, since a push service takes a whole message in its query.
Address = Annotated[str, Meta(max_length=200_000)]
Timeout = Annotated[float, Meta(gt=0, le=600_000)]


class Copy(Params):
    text: Annotated[str, Meta(max_length=1_000_000)]


class NewTab(Params):
    url: Url
    active: bool = True
    insert: bool = True
    pinned: bool = False


class OwnTab(Params):
    tab_id: int


async def set_clipboard(params: Copy, connection: Connection, browsers: Browsers) -> None:
    await browsers.choose(connection).connection.ask(WriteClipboard(params.text))


async def open_tab(params: NewTab, script: Script, context: Context, tabs: OpenedTabs) -> int:
    host_of(params.url)
    after = context.where.tab_id if params.insert else None
    request = ShowTab(params.url, params.active, params.pinned, after)
    return await tabs.open(context.connection, script.id, request)


def close_tab(params: OwnTab, script: Script, connection: Connection, tabs: OpenedTabs) -> None:
    tabs.close(connection, script.id, params.tab_id)


class Intent(Params):
    url: Address
    timeout: Timeout = DEFAULT_TIMEOUT_MS
    redirect: Literal["follow", "error", "manual"] = "follow"


class RequestLimits(Data):
    timeout: float
    max_bytes: int


def approve_request(
    params: Intent, script: Script, context: Context, reach: Reach
) -> RequestLimits:
    """The host only approves a `GM_xmlhttpRequest`, so that bodies stay in the browser."""
    if not grants.may_request(script, params.url, context.where.url):
        raise reach.refuse(script, host_of(params.url))
    return RequestLimits(params.timeout, MAX_RESPONSE_BYTES)
