"""The tabs of one script in one page: which tab a call means, and which it may touch."""

from collections.abc import Callable
from dataclasses import dataclass

from catcron.engine.browser.browsers import Browser, Browsers
from catcron.engine.browser.tab import Tab
from catcron.engine.connection import Connection
from catcron.protocol.browser.actions import Effects, NewTab
from catcron.protocol.errors import CatcronError

MAX_SIDE_TABS = 10


@dataclass
class ScriptTabs:
    browsers: Browsers
    connection: Connection
    is_busy: Callable[[], bool]

    def __post_init__(self) -> None:
        # The tab that the script itself runs in.
        self.own_id: int | None = None
        # The one that `navigate` has opened.
        self.work_tab: Tab | None = None
        # Those that its clicks have opened.
        self._side_tabs: list[Tab] = []

    @property
    def runs_in_work_tab(self) -> bool:
        browser = self.browsers.on(self.connection)
        return browser is not None and self.own_id in browser.work_tabs

    def find(self, tab_id: int | None) -> Tab:
        """The tab that was named, or else the work tab, or else the script's own page."""
        if self.work_tab and tab_id in (None, self.work_tab.id):
            return self.work_tab
        if side_tab := next((tab for tab in self._side_tabs if tab_id and tab.id == tab_id), None):
            return side_tab
        if tab_id is None:
            tab_id = self.own_id
        if tab_id is None:
            raise CatcronError("invalidParams", "tabId: give one, or call navigate first")
        browser = self.browsers.choose(self.connection)
        if tab_id in browser.work_tabs and tab_id != self.own_id:
            raise CatcronError("notFound", f"tabId: there is no tab {tab_id}")
        tab = self.make(self.is_busy)
        tab.adopt(browser, tab_id, is_users=True)
        return tab

    def to_navigate(self, tab_id: int | None) -> Tab:
        """With no tab named it is the work tab, which calls made from now on also mean."""
        if tab_id is None:
            self._browser_to_open_in()
            self.work_tab = self.work_tab or self.make(self.is_busy)
        return self.find(tab_id)

    async def opened_by(self, effects: Effects) -> NewTab | None:
        """The tab that an action led to. It is a work tab too, unless the user's page opened it."""
        if popup := effects.popup:
            if effects.in_work_tab:
                browser = self.browsers.choose(self.connection)
                self._add_side_tab().adopt(browser, popup.tab_id, is_users=False)
            return popup
        if effects.opens is None:
            return None
        tab = self._add_side_tab()
        await tab.go_to(effects.opens)
        return None if tab.id is None else NewTab(tab.id, effects.opens)

    def make(self, is_needed: Callable[[], bool]) -> Tab:
        # The methods that act check the script's consent, before they look for a tab.
        return Tab(self._browser_to_open_in, hosts=None, consent=lambda: None, is_needed=is_needed)

    def close(self) -> None:
        for tab in filter(None, [self.work_tab, *self._side_tabs]):
            tab.close()

    def _add_side_tab(self) -> Tab:
        self._side_tabs = [tab for tab in self._side_tabs if tab.is_in_use]
        if len(self._side_tabs) >= MAX_SIDE_TABS:
            self._side_tabs.pop(0).close()
        self._side_tabs.append(self.make(self.is_busy))
        return self._side_tabs[-1]

    def _browser_to_open_in(self) -> Browser:
        if self.runs_in_work_tab:
            # A script that matches the page it opens would otherwise open tabs without end.
            raise CatcronError("forbidden", "a script in a work tab may not open another")
        return self.browsers.choose(self.connection)
