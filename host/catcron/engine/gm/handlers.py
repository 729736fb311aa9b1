"""The `GM_*` functions that need no file of their own: the clipboard and tabs."""

from typing import Annotated

from msgspec import Meta

from catcron.engine.browser.browsers import Browsers
from catcron.engine.browser.context import Context
from catcron.engine.browser.opened_tabs import OpenedTabs
from catcron.engine.connection import Connection
from catcron.protocol.browser.gm import ShowTab, WriteClipboard
from catcron.protocol.scripts import Script
from catcron.protocol.structs import Params
from catcron.protocol.tasks import Url
from catcron.web.hosts import host_of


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
