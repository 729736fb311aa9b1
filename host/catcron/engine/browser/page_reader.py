"""Reading a rendered page with the user's logins, for an internal run."""

from catcron.engine.browser.browsers import Browser
from catcron.engine.browser.work_tabs import WorkTab
from catcron.protocol.browser import NavigateTab, PageHtml, ReadTab, WaitInTab
from catcron.protocol.errors import CatcronError
from catcron.protocol.work import PageRequest
from catcron.web.hosts import covers, host_of

LOAD_MS = 30_000
# For what a page draws after it has loaded.
RENDER_MS = 10_000
MAX_HTML_CHARACTERS = 2_000_000
NEVER_READ = ["script", "style", "noscript", "svg"]


async def read_in_browser(browser: Browser, request: PageRequest, hosts: list[str]) -> PageHtml:
    """Each read has its own tab, which can leave `hosts` by no route."""
    _check(request.url, hosts)
    tab, ask = WorkTab(browser.work_tabs, hosts=hosts), browser.connection.ask
    selector = request.selector or "body"
    try:
        async with tab.use(may_open=True) as tab_id:
            await ask(NavigateTab(tab_id, request.url, True, LOAD_MS), LOAD_MS / 1000 + 5)
            await ask(WaitInTab(tab_id, selector, RENDER_MS, settle=True))
            page = await ask(ReadTab(tab_id, selector, MAX_HTML_CHARACTERS, NEVER_READ))
    finally:
        tab.close()
    _check(page.url, hosts)
    return page


def _check(url: str, hosts: list[str]) -> None:
    if not covers(hosts, host := host_of(url)):
        raise CatcronError("forbidden", f"{host} is not named by the script's @connect")
