"""`CAT.agent.dom`."""

from collections.abc import Coroutine
from typing import Annotated, Any

from msgspec import Meta

from catcron.engine.browser.context import Context
from catcron.engine.browser.page_reader import NEVER_READ
from catcron.engine.browser.tab_access import TabAccess
from catcron.engine.connection import Connection
from catcron.protocol.browser import NavigateTab, PageHtml, ReadTab, Sighting, Tab, Visit, WaitInTab
from catcron.protocol.structs import Encoded, Params
from catcron.protocol.tasks import Label, Url
from catcron.web.hosts import host_of

Milliseconds = Annotated[float, Meta(ge=0, le=600_000)]


class InTab(Params, kw_only=True):
    tab_id: Annotated[int, Meta(ge=0, lt=2**31)] | None = None


class Navigate(InTab):
    url: Url
    wait_until: bool = True
    timeout: Milliseconds = 30_000


class ReadPage(InTab):
    selector: Label | None = None
    max_length: Annotated[int, Meta(ge=0, le=10_000_000)] = 200_000
    remove_tags: Annotated[list[Label], Meta(max_length=100)] = []


class WaitFor(InTab):
    selector: Label
    timeout: Milliseconds = 10_000


def navigate(
    params: Navigate, context: Context, tabs: TabAccess
) -> Coroutine[Any, Any, Encoded[Visit]]:
    host_of(params.url)
    return tabs.navigate(
        context,
        params.tab_id,
        lambda tab_id: NavigateTab(tab_id, params.url, params.wait_until, params.timeout),
        params.timeout,
    )


async def read_page(params: ReadPage, context: Context, tabs: TabAccess) -> PageHtml:
    unread = [*NEVER_READ, *params.remove_tags]
    return await tabs.ask(
        context,
        params.tab_id,
        lambda tab_id: ReadTab(tab_id, params.selector, params.max_length, unread),
    )


async def wait_for(params: WaitFor, context: Context, tabs: TabAccess) -> Encoded[Sighting]:
    return await tabs.ask(
        context,
        params.tab_id,
        lambda tab_id: WaitInTab(tab_id, params.selector, params.timeout),
        params.timeout,
    )


async def list_tabs(connection: Connection, tabs: TabAccess) -> list[Tab]:
    return await tabs.users_tabs(connection)
