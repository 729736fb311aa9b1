"""The tabs that scripts have opened for the user. Only its opener may close one, or hears of it."""

from collections import Counter
from weakref import WeakKeyDictionary

from catcron.engine.browser.browsers import Browser, Browsers
from catcron.engine.browser.contexts import Contexts
from catcron.engine.connection import Connection
from catcron.protocol.browser.events import OpenedTabClosed
from catcron.protocol.browser.gm import ShowTab
from catcron.protocol.browser.tabs import CloseTab
from catcron.protocol.errors import CatcronError

# A script that matches the page it opens would otherwise open tabs without end.
MAX_TABS_A_SCRIPT = 100


class OpenedTabs:
    def __init__(self, browsers: Browsers, contexts: Contexts) -> None:
        self._browsers = browsers
        self._contexts = contexts
        self._openers: WeakKeyDictionary[Browser, dict[int, str]] = WeakKeyDictionary()
        self._opening: Counter[str] = Counter()

    async def open(self, connection: Connection, script_id: str, request: ShowTab) -> int:
        browser = self._browsers.choose(connection)
        openers = self._openers.setdefault(browser, {})
        if list(openers.values()).count(script_id) + self._opening[script_id] >= MAX_TABS_A_SCRIPT:
            raise CatcronError("limitExceeded", f"a script may have {MAX_TABS_A_SCRIPT} tabs open")
        self._opening[script_id] += 1
        try:
            tab_id = await browser.connection.ask(request)
        finally:
            self._opening[script_id] -= 1
        openers[tab_id] = script_id
        return tab_id

    def close(self, connection: Connection, script_id: str, tab_id: int) -> None:
        browser = self._browsers.choose(connection)
        if self._openers.get(browser, {}).get(tab_id) != script_id:
            raise CatcronError("notFound", f"tabId: this script has opened no tab {tab_id}")
        browser.connection.notify(CloseTab(tab_id))

    def has_gone(self, browser: Browser, tab_id: int) -> None:
        if script_id := self._openers.get(browser, {}).pop(tab_id, None):
            for page in self._contexts.in_browsers(script_id):
                if page.connection is browser.connection:
                    page.tell(OpenedTabClosed(tab_id))
