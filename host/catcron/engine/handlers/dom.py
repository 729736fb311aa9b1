"""`CAT.agent.dom`: which tab a call means. The browser does the rest."""

from collections.abc import Coroutine
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Raw

from catcron.engine.call import Call, Nothing
from catcron.engine.page_reader import NEVER_READ
from catcron.engine.session import Context
from catcron.engine.work_tab import WorkTab
from catcron.protocol.browser import Tab
from catcron.protocol.errors import CatcronError
from catcron.protocol.hosts import host_of
from catcron.protocol.messages import Params, decode
from catcron.protocol.tasks import Label, Url

Milliseconds = Annotated[float, Meta(ge=0, le=600_000)]
ANSWER_SECONDS = 30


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


def navigate(call: Call, params: Navigate) -> Coroutine[Any, Any, Raw]:
    host_of(params.url)
    context = call.context
    if params.tab_id is None:
        if context.in_work_tab:
            # A script that matches the page it opens would otherwise open tabs without end.
            raise CatcronError("forbidden", "a script in a work tab may not open another")
        browser = call.engine.browsers.choose(call.session)
        if context.work_tab is None or context.work_tab.browser is not browser:
            context.work_tab = WorkTab(browser, browser.work_tab_ids, context.is_running)
    return _in_tab(call, context, "tab.navigate", params, params.timeout)


def read_page(call: Call, params: ReadPage) -> Coroutine[Any, Any, Raw]:
    params.remove_tags = [*NEVER_READ, *params.remove_tags]
    return _in_tab(call, call.context, "tab.read", params, 0)


def wait_for(call: Call, params: WaitFor) -> Coroutine[Any, Any, Raw]:
    return _in_tab(call, call.context, "tab.waitFor", params, params.timeout)


async def list_tabs(call: Call, params: Nothing) -> list[Tab]:
    browser = call.engine.browsers.choose(call.session)
    return [
        tab
        for tab in decode(await browser.request("tab.list", {}), list[Tab])
        if tab.url.startswith(("http://", "https://")) and tab.tab_id not in browser.work_tab_ids
    ]


async def _in_tab(
    call: Call, context: Context, method: str, params: InTab, patience_ms: float
) -> Raw:
    """Ask in the tab that was named, or else the work tab, or else the script's own page."""
    seconds = patience_ms / 1000 + ANSWER_SECONDS
    if context.work_tab and params.tab_id in (None, context.work_tab.tab_id):
        async with context.work_tab.use(may_open=isinstance(params, Navigate)) as tab_id:
            placed = msgspec.structs.replace(params, tab_id=tab_id)
            return await context.work_tab.browser.request(method, placed, seconds)
    if params.tab_id is None:
        params.tab_id = context.tab_id
    if params.tab_id is None:
        raise CatcronError("invalidParams", "tabId: give one, or call navigate first")
    browser = call.engine.browsers.choose(call.session)
    if params.tab_id in browser.work_tab_ids and params.tab_id != context.tab_id:
        raise CatcronError("notFound", f"tabId: there is no tab {params.tab_id}")
    return await browser.request(method, params, seconds)
