"""Reading a rendered page with the user's logins, for a model or a watch."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from catcron.engine.browser.browsers import Browser
from catcron.engine.browser.work_tabs import WorkTab
from catcron.protocol.browser import (
    NavigateTab,
    PageHtml,
    ReadShown,
    ReadTab,
    ShownHtml,
    WaitInTab,
)
from catcron.protocol.errors import CatcronError
from catcron.protocol.watch import Watch
from catcron.protocol.watch_jobs import Rendered
from catcron.protocol.work import PageRequest
from catcron.web.hosts import covers, has_moved, host_of

LOAD_MS = 30_000
# For what a page draws after it has loaded.
RENDER_MS = 20_000
MAX_HTML_CHARACTERS = 2_000_000
# Enough of a page to tell whether it is a sign-in form.
GLANCE_CHARACTERS = 200_000
NEVER_READ = ["script", "style", "noscript", "svg"]


async def read_in_browser(browser: Browser, request: PageRequest, hosts: list[str]) -> ShownHtml:
    selector = request.selector or "body"
    async with _own_tab(browser, request.url, hosts) as tab_id:
        await load(browser, tab_id, request.url)
        await settle(browser, tab_id, selector)
        source = ReadShown(
            tab_id, selector, MAX_HTML_CHARACTERS, NEVER_READ, shown=False, ignore=[]
        )
        page = await browser.connection.ask(source)
    check_host(page.url, hosts)
    return page


async def render_watched(
    browser: Browser, watch: Watch, hosts: list[str], also_unfiltered: bool
) -> Rendered:
    selector, ignore = watch.selector or "body", watch.ignore or []
    async with _own_tab(browser, watch.url, hosts) as tab_id:

        async def shown(selector: str, length: int, ignore: list[str]) -> ShownHtml:
            request = ReadShown(tab_id, selector, length, NEVER_READ, True, ignore)
            page = await browser.connection.ask(request)
            check_host(page.url, hosts)
            return page

        async def look(afresh: bool) -> ShownHtml:
            await load(browser, tab_id, watch.url, afresh)
            await asyncio.sleep(watch.delay_seconds or 0)
            await settle(browser, tab_id, selector, ignore)
            return await shown(selector, MAX_HTML_CHARACTERS, ignore)

        try:
            part = await look(afresh=False)
            if part.from_cache:  # It would read as unchanged, whatever the site has now.
                part = await look(afresh=True)
        except CatcronError as error:
            if error.code != "notFound":
                raise
            return Rendered(None, await shown("body", GLANCE_CHARACTERS, []))
        rendered = Rendered(part)
        if watch.selector and has_moved(watch.url, part.url):
            rendered.whole = await shown("body", GLANCE_CHARACTERS, [])
        if also_unfiltered:
            plain = part if part.status is None else await _read(browser, tab_id, selector)
            rendered.unfiltered = plain.html
        return rendered


async def load(browser: Browser, tab_id: int, url: str, afresh: bool = False) -> None:
    request = NavigateTab(tab_id, url, True, LOAD_MS, follow_requests=True, afresh=afresh)
    await browser.connection.ask(request, LOAD_MS / 1000 + 5)


async def settle(
    browser: Browser, tab_id: int, selector: str, ignore: list[str] | None = None
) -> None:
    """Wait until the requests of a tab that `load` has used are over, and its text holds still."""
    request = WaitInTab(tab_id, selector, RENDER_MS, True, ignore or [])
    await browser.connection.ask(request, RENDER_MS / 1000 + 10)


@asynccontextmanager
async def _own_tab(browser: Browser, url: str, hosts: list[str]) -> AsyncIterator[int]:
    """A tab that can leave `hosts` by no route."""
    check_host(url, hosts)
    tab = WorkTab(browser.work_tabs, hosts=hosts)
    try:
        async with tab.use(may_open=True) as tab_id:
            yield tab_id
    finally:
        tab.close()


async def _read(browser: Browser, tab_id: int, selector: str) -> PageHtml:
    return await browser.connection.ask(ReadTab(tab_id, selector, MAX_HTML_CHARACTERS, NEVER_READ))


def check_host(url: str, hosts: list[str]) -> None:
    if not covers(hosts, host := host_of(url)):
        raise CatcronError(
            "forbidden",
            f"{host} is not among the hosts that this task may open (@connect, or browserHosts)",
        )
