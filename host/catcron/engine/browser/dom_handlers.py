"""`CAT.agent.dom`."""

from collections.abc import Coroutine
from typing import Annotated, Any

from msgspec import Meta

from catcron.engine.browser.browsers import Browsers
from catcron.engine.browser.context import Context
from catcron.engine.connection import Connection
from catcron.protocol.browser.tabs import ListTabs, PageHtml, Sighting, Tab, Visit, WaitInTab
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


def navigate(params: Navigate, context: Context) -> Coroutine[Any, Any, Encoded[Visit]]:
    host_of(params.url)
    tab = context.tabs.to_navigate(params.tab_id)
    return tab.go_to(
        params.url, until_loaded=params.wait_until, timeout=params.timeout, any_status=True
    )


async def read_page(params: ReadPage, context: Context) -> PageHtml:
    page = await context.tabs.find(params.tab_id).read_source(
        params.selector or "html", params.remove_tags, max_length=params.max_length
    )
    return PageHtml(page.title, page.url, page.html, page.truncated, page.total_length)


async def wait_for(params: WaitFor, context: Context) -> Encoded[Sighting]:
    return await context.tabs.find(params.tab_id).ask(
        lambda tab_id: WaitInTab(tab_id, params.selector, params.timeout), params.timeout
    )


async def list_tabs(connection: Connection, browsers: Browsers) -> list[Tab]:
    browser = browsers.choose(connection)
    return [
        tab
        for tab in await browser.connection.ask(ListTabs())
        if tab.url.startswith(("http://", "https://")) and tab.tab_id not in browser.work_tabs
    ]
