"""Reading a rendered page with the user's logins, for an internal run."""

from catcron.engine.session import Session
from catcron.engine.work_tab import WorkTab
from catcron.protocol.browser import PageHtml
from catcron.protocol.errors import CatcronError
from catcron.protocol.hosts import covers, host_of
from catcron.protocol.messages import decode
from catcron.protocol.work import PageRequest

LOAD_MS = 30_000
# For what a page draws after it has loaded.
RENDER_MS = 10_000
MAX_HTML_CHARACTERS = 2_000_000
NEVER_READ = ["script", "style", "noscript", "svg"]


async def read_in_browser(browser: Session, request: PageRequest, hosts: list[str]) -> PageHtml:
    """Each read has its own tab, which can leave `hosts` by no route."""
    _check(request.url, hosts)
    tab = WorkTab(browser, browser.work_tab_ids, hosts=hosts)
    try:
        async with tab.use(may_open=True) as tab_id:
            visit = {"tabId": tab_id, "url": request.url, "waitUntil": True, "timeout": LOAD_MS}
            await browser.request("tab.navigate", visit, LOAD_MS / 1000 + 5)
            place = {"tabId": tab_id, "selector": request.selector or "body"}
            await browser.request("tab.waitFor", {**place, "timeout": RENDER_MS, "settle": True})
            limits = {"maxLength": MAX_HTML_CHARACTERS, "removeTags": NEVER_READ}
            page = decode(await browser.request("tab.read", place | limits), PageHtml)
    finally:
        tab.close()
    _check(page.url, hosts)
    return page


def _check(url: str, hosts: list[str]) -> None:
    if not covers(hosts, host := host_of(url)):
        raise CatcronError("forbidden", f"{host} is not named by the script's @connect")
