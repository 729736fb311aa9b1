"""The tab in which a model reads, clicks and fills. It lasts for one run."""

from collections.abc import Callable

from catcron.engine.browser.browsers import Browser
from catcron.engine.browser.page_reader import MAX_HTML_CHARACTERS, check_host, load, settle
from catcron.engine.browser.work_tabs import WorkTab
from catcron.protocol.browser import ShownHtml
from catcron.protocol.browser_actions import ActInTab, ReadControls
from catcron.protocol.errors import CatcronError
from catcron.protocol.tasks import Run
from catcron.protocol.work import PageAction, PageRequest

ACTION_SECONDS = 60


class RunTab:
    def __init__(
        self,
        choose_browser: Callable[[], Browser],
        hosts: list[str],
        permit: Callable[[], None],
        run: Run,
    ) -> None:
        """`permit` raises once the user has taken back their consent."""
        self._choose_browser = choose_browser
        self._hosts = hosts
        self._permit = permit
        self._run = run
        self._opened: tuple[Browser, WorkTab] | None = None
        self._next_reference = 1

    async def read(self, request: PageRequest) -> ShownHtml:
        """With no address, it is the page that the tab shows."""
        if request.url:
            check_host(request.url, self._hosts)
            self._open()
        browser, tab = self._require_open()
        selector = request.selector or "body"
        async with tab.use(may_open=bool(request.url)) as tab_id:
            if request.url:
                await load(browser, tab_id, request.url)
            await settle(browser, tab_id, selector)
            page = await browser.connection.ask(
                ReadControls(tab_id, selector, MAX_HTML_CHARACTERS, self._next_reference)
            )
        self._next_reference = page.next_reference
        try:
            check_host(page.url, self._hosts)
        except CatcronError:
            tab.close()  # Its controls have references now, which must not be usable.
            raise
        return page

    async def act(self, action: PageAction) -> str:
        """Returns the name of the control."""
        self._permit()
        browser, tab = self._require_open()
        async with tab.use(may_open=False) as tab_id:
            request = ActInTab(tab_id, action.reference, action.value, is_reference=True)
            # Marked first, since the run may be ended before the browser answers.
            had_acted, self._run.acted = self._run.acted, True
            effects = await browser.connection.ask(request, ACTION_SECONDS)
            self._run.acted = had_acted or not effects.followed_link
            effects.require_loaded()
            if effects.popup:
                browser.work_tabs.close(effects.popup.tab_id)
            if address := effects.opens or (effects.popup and effects.popup.url):
                check_host(address, self._hosts)
                await load(browser, tab_id, address)
        return effects.control or action.reference

    def close(self) -> None:
        if self._opened:
            self._opened[1].close()
            self._opened = None

    def _open(self) -> None:
        if self._opened is None or not self._opened[0].connection.can_reply:
            browser = self._choose_browser()
            tab = WorkTab(browser.work_tabs, lambda: self._opened is not None, self._hosts)
            self._opened = browser, tab

    def _require_open(self) -> tuple[Browser, WorkTab]:
        if self._opened is None:
            raise CatcronError("notFound", "no page is open: call browser_read with a url first")
        return self._opened
