"""The `GM_*` functions that need no file of their own: the clipboard, tabs and requests."""

from typing import Annotated, Literal

from msgspec import Meta

from catcron.engine.browser.browsers import Browsers
from catcron.engine.browser.context import Context
from catcron.engine.browser.opened_tabs import OpenedTabs
from catcron.engine.connection import Connection
from catcron.engine.gm.permits import ANSWER_SECONDS, Permits
from catcron.protocol.browser.gm import ShowTab, WriteClipboard
from catcron.protocol.scripts import Script
from catcron.protocol.structs import Data, Eventually, Params
from catcron.protocol.tasks import Url
from catcron.scripts import grants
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
    # Only of a named host, as with `GM_cookie`.
    shows_cookies: bool


def approve_request(
    params: Intent, script: Script, context: Context, permits: Permits
) -> Eventually[RequestLimits]:
    """The host only approves a `GM_xmlhttpRequest`, so that bodies stay in the browser."""

    def limits(allowed: Script) -> RequestLimits:
        is_named = grants.names_host(allowed, host_of(params.url), context.where.url)
        return RequestLimits(params.timeout, MAX_RESPONSE_BYTES, is_named)

    async def once_allowed() -> RequestLimits:
        return limits(
            await permits.once_allowed(script, params.url, context, params.timeout / 1000)
        )

    is_allowed = grants.may_request(script, params.url, context.where.url)
    return limits(script) if is_allowed else once_allowed()


async def open_window(
    params: NewTab, script: Script, context: Context, tabs: OpenedTabs, permits: Permits
) -> int:
    """A background script's `window.open`, which needs no grant and so keeps to `@connect`."""
    if not grants.may_request(script, params.url, None):
        await permits.once_allowed(script, params.url, context, ANSWER_SECONDS)
    return await open_tab(params, script, context, tabs)


def approve_config(script: Script) -> str:
    return script.id
