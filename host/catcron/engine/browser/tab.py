"""The one driver of a tab, for scripts, models and watches: go to, settle, read, act, close."""

import asyncio
import re
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from urllib.parse import urljoin

from msgspec.structs import replace

from catcron.engine.browser.browsers import Browser
from catcron.protocol.browser.actions import (
    ActInTab,
    Action,
    CaptureTab,
    Effects,
    Spot,
    TakeDownload,
)
from catcron.protocol.browser.tabs import (
    CalmTab,
    Download,
    Frame,
    ListFrames,
    Load,
    MeasureBoxes,
    NavigateTab,
    RawFile,
    ReadFile,
    ReadShown,
    ReadSource,
    SettleTab,
    ShownHtml,
    Visit,
)
from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import Why
from catcron.protocol.structs import Encoded, R, Request
from catcron.protocol.targets import Doubt
from catcron.protocol.tasks import Run
from catcron.web.hosts import covers, host_of

LOAD_MS = 30_000
# For what a page draws after it has loaded.
SETTLE_MS = 20_000
REQUESTS_MS = 5000
# Added to the browser's own limit for a request.
ANSWER_SECONDS = 30
IDLE_SECONDS = 15
MAX_HTML_CHARACTERS = 2_000_000
# Of a copy in which a worker is to find a target.
MAX_COPY_CHARACTERS = 10_000_000
MAX_REDIRECTS = 20
PICTURE_QUALITY = 70
NEVER_READ = ["script", "style", "noscript", "svg"]
# A password may be a word such as “table”, and the markup's elements must keep their numbers.
_WORDS_IN_MARKUP = re.compile(r'(?<=>)[^<]+|(?:\?|(?: value|label|title|alt|placeholder)=")[^"<>]*')


def _no_consent() -> None:
    raise CatcronError("forbidden", "this tab may only be read")


@dataclass(eq=False)
class Tab:
    """A background tab, which the first `go_to` opens. Or, after `adopt`, one that exists."""

    choose_browser: Callable[[], Browser]
    _: KW_ONLY
    # With these, the tab can neither go to nor read any others.
    hosts: list[str] | None
    # Called before each action. It raises unless the user allows that.
    consent: Callable[[], None] = _no_consent
    # Marked as having acted, once an action may have changed something on a site.
    run: Run | None = None
    # The tab closes by itself if it is idle while this gives False.
    is_needed: Callable[[], bool] = lambda: True
    # Its pages get their animation frames and timers on time, although it is hidden.
    is_drawn: bool = False
    # Takes the secrets that were typed out of what is read.
    hide: Callable[[str], str] = str

    def __post_init__(self) -> None:
        self.id: int | None = None
        self._browser: Browser | None = None
        # Of the page that was last read.
        self.url, self.status = "", 200
        self._shows_secret = False
        self._is_users = False
        self._next_reference = 1
        self._opening = asyncio.Lock()
        self._calls = 0
        self._idle_timer: asyncio.TimerHandle | None = None

    def adopt(self, browser: Browser, tab_id: int, *, is_users: bool) -> None:
        """Drive a tab that a page has opened, or one of the user's, which is never closed."""
        self._browser, self.id, self._is_users = browser, tab_id, is_users
        if not is_users:
            browser.work_tabs.adopt(tab_id)
        self._restart_idle_timer()

    @property
    def is_open(self) -> bool:
        return bool(self._browser and (self._is_users or self.id in self._browser.work_tabs))

    @property
    def is_in_use(self) -> bool:
        return self.is_open or self._calls > 0

    async def go_to(
        self,
        url: str,
        *,
        until_loaded: bool = True,
        timeout: float = LOAD_MS,
        afresh: bool = False,
        any_status: bool = False,
    ) -> Encoded[Visit]:
        self._check_host(url)
        is_held = self.hosts is not None
        return await self.ask(
            lambda tab_id: NavigateTab(
                tab_id, url, until_loaded, timeout, is_held, afresh, any_status
            ),
            timeout,
            may_open=True,
        )

    async def go_to_page_or_file(self, url: str, afresh: bool = False) -> bool:
        """True if it is a file that the browser does not show."""
        try:
            await self.go_to(url, afresh=afresh)
        except CatcronError as error:
            if error.code != "conflict":
                raise
            return True
        return False

    async def settle(self, selector: str, ignore: Sequence[str] = ()) -> Load:
        """Wait until the page's requests have ended and the element's text holds still."""
        return await self.ask(
            lambda tab_id: SettleTab(tab_id, selector, [*ignore], SETTLE_MS), SETTLE_MS
        )

    async def calm(self, limit_ms: float = REQUESTS_MS) -> Load:
        """Wait only for what the page has begun, which is quicker than `settle`."""
        return await self.ask(lambda tab_id: CalmTab(tab_id, limit_ms), limit_ms)

    async def frames(self) -> list[Frame]:
        """Those of another origin that it may read."""
        found = await self.ask(ListFrames)
        return [it for it in found if self.hosts is None or covers(self.hosts, host_of(it.url))]

    async def read(
        self,
        selector: str,
        find: Sequence[str] = (),
        *,
        max_length: int = MAX_HTML_CHARACTERS,
        with_controls: bool = False,
        frame_id: int = 0,
        reference: str | None = None,
    ) -> ShownHtml:
        """What the user would see. `with_controls` gives each control a reference for `act`."""
        first = self._next_reference if with_controls else None
        page = await self.ask(
            lambda it: ReadShown(it, selector, [*find], max_length, first, frame_id, reference)
        )
        self._next_reference = max(self._next_reference, page.next_reference)
        self._checked(page)
        if not frame_id:
            self.url, self.status = page.url, page.status
        return page

    async def read_source(
        self, selector: str, without: Sequence[str] = (), *, max_length: int = MAX_HTML_CHARACTERS
    ) -> ShownHtml:
        """The element's markup, with its hidden parts."""
        unread = [*NEVER_READ, *without]
        return self._checked(
            await self.ask(lambda tab_id: ReadSource(tab_id, selector, unread, max_length))
        )

    async def read_file(self, url: str) -> RawFile | None:
        """With the browser's logins. It needs no tab, and opens none."""
        file = await self._fetch(ReadFile(url, LOAD_MS))
        return file and RawFile(file.url, file.content_type, file.body)

    async def _fetch(self, request: ReadFile) -> Download | None:
        self._check_host(request.url)
        browser = self._browser or self.choose_browser()
        return await browser.connection.ask(request, request.timeout / 1000 + ANSWER_SECONDS)

    async def illustrate(self, doubt: Doubt) -> None:
        """Give it a picture of the page, and each candidate its place in that."""
        if self._shows_secret:
            return
        selectors = [each.selector for each in doubt.candidates]
        await self.ask(lambda tab_id: MeasureBoxes(tab_id, selectors))
        doubt.picture = await self.ask(lambda it: CaptureTab(it, None, False, PICTURE_QUALITY))
        # Again, since a hidden tab may have had another size until it was drawn.
        boxes = await self.ask(lambda tab_id: MeasureBoxes(tab_id, selectors))
        for candidate, box in zip(doubt.candidates, boxes, strict=True):
            candidate.box = box

    async def act(self, selector: str, value: str | None) -> Effects:
        """Click an element, or with a value fill it. Waits for any page that this leads to."""
        action = Action("click") if value is None else Action("fill", value)
        return await self._act(lambda tab_id: ActInTab(tab_id, action, selector))

    async def act_on_control(self, reference: str, action: Action) -> Effects:
        return await self._act(lambda tab_id: ActInTab(tab_id, action, reference=reference))

    async def act_at(self, spot: Spot | None, action: Action, frame_id: int) -> Effects:
        """It fails as `notDelivered`, with nothing done, if the page has changed since its read."""
        return await self._act(
            lambda tab_id: ActInTab(tab_id, action, spot=spot, frame_id=frame_id),
            has_effect=action.kind != "hover",  # A page may save on each change of a field.
            counts_links=True,  # Many sites check in by a plain link.
        )

    async def take_download(self, frame_id: int, limit_ms: float) -> Download:
        """Each redirect is checked before it is followed, since the logins go with it."""
        file = await self.ask(lambda tab_id: TakeDownload(tab_id, frame_id, limit_ms), 2 * limit_ms)
        for _ in range(MAX_REDIRECTS):
            if file.location is None:
                self._check_host(file.url)
                return file
            onward = await self._fetch(ReadFile(urljoin(file.url, file.location), limit_ms, True))
            assert onward
            file = replace(onward, name=file.name)
        raise CatcronError("network", f"the file's address redirects over {MAX_REDIRECTS} times")

    async def _act(
        self,
        make: Callable[[int], ActInTab],
        *,
        has_effect: bool = True,
        counts_links: bool = False,
    ) -> Effects:
        self.consent()
        had_acted = bool(self.run and self.run.acted)

        def request(tab_id: int) -> ActInTab:
            # Noted first, since the run may be ended before the browser answers.
            self._note(acted=had_acted or has_effect)
            return make(tab_id)

        try:
            effects = await self.ask(request, LOAD_MS)
        except CatcronError as error:
            if error.code == "notDelivered":
                self._note(acted=had_acted)
            raise
        if effects.followed_link and not counts_links:
            self._note(acted=had_acted)
        if effects.load_failure:
            raise CatcronError("network", f"the action was made, but {effects.load_failure}")
        return effects

    async def follow(self, effects: Effects) -> None:
        """If an action asked for a new tab, go to its address in this one."""
        if effects.popup and self._browser:
            self._browser.work_tabs.close(effects.popup.tab_id)
        if address := effects.opens or (effects.popup and effects.popup.url):
            await self.go_to(address)

    async def ask(
        self, request: Callable[[int], Request[R]], limit_ms: float = 0, *, may_open: bool = False
    ) -> R:
        """`request` is given the tab's id. `limit_ms` is the browser's own limit for it."""
        self._calls += 1
        try:
            async with self._opening:
                is_connected = self._browser and self._browser.connection.can_reply
                if may_open and not self._is_users and not (self.is_open and is_connected):
                    browser = self.choose_browser()
                    self.id = await browser.work_tabs.open(self.hosts, self.is_drawn)
                    self._browser = browser
            if not (self.is_open and self._browser and self.id is not None):
                raise Why.workTabClosed.error()
            seconds = limit_ms / 1000 + ANSWER_SECONDS
            return await self._browser.connection.ask(request(self.id), seconds)
        finally:
            self._calls -= 1
            self._restart_idle_timer()

    def close(self) -> None:
        # A call that is under way may yet open the tab, which then closes once it is idle.
        self.is_needed = lambda: False
        self._close_in_browser()

    def _close_in_browser(self) -> None:
        if self._browser and self.id is not None and not self._is_users:
            self._browser.work_tabs.close(self.id)
        self.id = self._browser = None
        self._restart_idle_timer()

    def _restart_idle_timer(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        if self.is_open and not self._is_users:
            self._idle_timer = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._on_idle)

    def _on_idle(self) -> None:
        if self._calls or self.is_needed():
            self._restart_idle_timer()
        else:
            self._close_in_browser()

    def _note(self, *, acted: bool) -> None:
        if self.run:
            self.run.acted = acted

    def _checked(self, page: ShownHtml) -> ShownHtml:
        try:
            self._check_host(page.url)
        except CatcronError:
            self._close_in_browser()  # Its controls may have references now, which must not work.
            raise
        page.title, page.url = self.hide(page.title), self.hide(page.url)
        if self.hide(page.html) != page.html:
            html = _WORDS_IN_MARKUP.sub(lambda found: self.hide(found[0]), page.html)
            self._shows_secret |= html != page.html
            page.html = html
        return page

    def _check_host(self, url: str) -> None:
        if self.hosts is not None and not covers(self.hosts, host := host_of(url)):
            raise Why.hostNotAllowed.error(host)
