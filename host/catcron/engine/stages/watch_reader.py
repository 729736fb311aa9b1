"""Reading a watched page by fetch or in the browser, a few at a time, for a run or a preview."""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, nullcontext
from dataclasses import dataclass
from weakref import WeakValueDictionary

from msgspec.structs import replace

from catcron.engine.browser.browsers import Browsers
from catcron.engine.browser.tab import Tab
from catcron.engine.stages.turns import Waiting, turn
from catcron.engine.stages.watch_rendering import render
from catcron.engine.workers.pool import Workers
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.jobs.watch import (
    CheckWatch,
    Finding,
    PrepareWatch,
    PreviewResult,
    PreviewWatch,
    Rendered,
    WatchSource,
)
from catcron.protocol.reasons import Why
from catcron.protocol.structs import R, Request
from catcron.protocol.watch import Suggestion, Watch
from catcron.store.settings import SettingsFile
from catcron.web.hosts import covers, host_of

MOST_A_HOST = 2
MOST_FETCHES = 32
# A read that takes longer counts towards neither of those two any more.
TURN_SECONDS = 3
MOST_TABS = 4
JOB_SECONDS = 90


@dataclass
class WatchReader:
    """Wherever there are `hosts`, they are a script's, or None for the user."""

    settings: SettingsFile
    workers: Workers
    browsers: Browsers

    def __post_init__(self) -> None:
        self._turns: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._fetches = asyncio.Semaphore(MOST_FETCHES)
        self._tabs = asyncio.Semaphore(MOST_TABS)

    async def preview(self, watch: Watch) -> PreviewResult:
        """As a task of the user's own would read it."""
        async with self.turn_at(watch.url):
            rendered = None
            if watch.browser:
                async with self.tab(watch, None) as tab:
                    rendered = await render(tab, watch, None)
            return await self.run(PreviewWatch(self.source(watch, rendered, None)))

    async def suggest(self, watch: Watch) -> Suggestion:
        """The plain fetch if it gives what the browser does, since it needs no open browser."""
        plain, in_browser = (replace(watch, browser=way) for way in (False, True))
        try:
            fetched = await self.preview(plain)
        except CatcronError:
            return Suggestion(in_browser, (await self.preview(in_browser)).preview)
        try:
            drawn = fetched if fetched.is_file else await self.preview(in_browser)
        except CatcronError as error:
            if error.code != "noBrowser":
                raise
            drawn = fetched
        is_same = fetched.preview.text and fetched.preview.digest == drawn.preview.digest
        # A guest may see the same today, and never see what comes for the user.
        if is_same and not drawn.is_personal:
            return Suggestion(plain, fetched.preview)
        return Suggestion(in_browser, drawn.preview)

    @asynccontextmanager
    async def turn_at(self, url: str, waiting: Waiting = nullcontext) -> AsyncIterator[None]:
        at_host = self._turns.setdefault(host_of(url), asyncio.Semaphore(MOST_A_HOST))
        async with turn(at_host, waiting, TURN_SECONDS), turn(self._fetches, waiting, TURN_SECONDS):
            yield

    @asynccontextmanager
    async def tab(
        self, watch: Watch, hosts: list[str] | None, waiting: Waiting = nullcontext
    ) -> AsyncIterator[Tab]:
        host = host_of(watch.url)
        if hosts is not None and not covers(hosts, host):
            raise Why.watchNeedsGrant.error(clip(host))
        try:
            async with turn(self._tabs, waiting, math.inf):
                with closing(Tab(self.browsers.choose, hosts=hosts or [host])) as tab:
                    yield tab
        except CatcronError as error:
            if error.code == "forbidden":
                error.args = (Why.loginMissingOrMoved(error),)
            raise

    def source(
        self, watch: Watch, rendered: Rendered | None, hosts: list[str] | None
    ) -> WatchSource:
        private = self.settings.current().allow_private_hosts
        return WatchSource(watch, rendered, hosts or [], private)

    async def check(self, job: CheckWatch) -> Finding:
        return await self.workers.share(job, JOB_SECONDS, PrepareWatch())

    async def run(self, job: Request[R]) -> R:
        return await self.workers.run(job, JOB_SECONDS, preparation=PrepareWatch())


def uses_browser(watch: Watch, script_hosts: list[str] | None) -> bool:
    return bool(script_hosts) if watch.browser is None else watch.browser
