"""Which tab a script's call means, and which tabs it may touch."""

from collections.abc import Callable, Coroutine
from typing import Any

from catcron.engine.browser.browsers import Browser, Browsers
from catcron.engine.browser.context import Context
from catcron.engine.connection import Connection
from catcron.protocol.browser import ListTabs, NavigateTab, Tab
from catcron.protocol.browser_actions import Effects, NewTab
from catcron.protocol.errors import CatcronError
from catcron.protocol.structs import R, Request

ANSWER_SECONDS = 30
LOAD_MS = 30_000

# Makes the request, given the id of its tab.
ForTab = Callable[[int], Request[R]]


class TabAccess:
    def __init__(self, browsers: Browsers) -> None:
        self._browsers = browsers

    async def users_tabs(self, connection: Connection) -> list[Tab]:
        browser = self._browsers.choose(connection)
        return [
            tab
            for tab in await browser.connection.ask(ListTabs())
            if tab.url.startswith(("http://", "https://")) and tab.tab_id not in browser.work_tabs
        ]

    def navigate(
        self, context: Context, tab_id: int | None, request: ForTab[R], patience_ms: float
    ) -> Coroutine[Any, Any, R]:
        """With no tab named it is the work tab, which calls made from now on also mean."""
        if tab_id is None:
            context.take_work_tab(self._browser_to_open_in(context))
        return self.ask(context, tab_id, request, patience_ms, may_open=True)

    async def ask(
        self,
        context: Context,
        tab_id: int | None,
        request: ForTab[R],
        patience_ms: float = 0,
        may_open: bool = False,
    ) -> R:
        """Ask in the tab that was named, or else the work tab, or else the script's own page."""
        seconds = patience_ms / 1000 + ANSWER_SECONDS
        if work_tab := context.find_work_tab(tab_id):
            async with work_tab.use(may_open) as open_id:
                return await work_tab.tabs.connection.ask(request(open_id), seconds)
        if tab_id is None:
            tab_id = context.where.tab_id
        if tab_id is None:
            raise CatcronError("invalidParams", "tabId: give one, or call navigate first")
        browser = self._browsers.choose(context.connection)
        if tab_id in browser.work_tabs and tab_id != context.where.tab_id:
            raise CatcronError("notFound", f"tabId: there is no tab {tab_id}")
        return await browser.connection.ask(request(tab_id), seconds)

    async def new_tab(self, context: Context, effects: Effects) -> NewTab | None:
        """The tab that an action led to. It is a work tab too, unless the user's page opened it."""
        if popup := effects.popup:
            if effects.in_work_tab:
                context.add_side_tab(self._browsers.choose(context.connection)).adopt(popup.tab_id)
            return popup
        if effects.opens is None:
            return None
        tab = context.add_side_tab(self._browser_to_open_in(context))
        async with tab.use(may_open=True) as tab_id:
            request = NavigateTab(tab_id, effects.opens, True, LOAD_MS)
            await tab.tabs.connection.ask(request, LOAD_MS / 1000 + ANSWER_SECONDS)
        return NewTab(tab_id, effects.opens)

    def _browser_to_open_in(self, context: Context) -> Browser:
        if context.in_work_tab:
            # A script that matches the page it opens would otherwise open tabs without end.
            raise CatcronError("forbidden", "a script in a work tab may not open another")
        return self._browsers.choose(context.connection)
