"""Background tabs for reading pages, so that none of the user's tabs is taken over."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from catcron.protocol.browser import CloseTab, OpenTab
from catcron.protocol.errors import CatcronError
from catcron.rpc.peer import Peer

IDLE_SECONDS = 15
OPEN_SECONDS = 30


class WorkTabs:
    """Those of one browser. A tab counts until the browser says that it has gone."""

    def __init__(self, connection: Peer) -> None:
        self.connection = connection
        self._open: set[int] = set()

    def __contains__(self, tab_id: int | None) -> bool:
        return tab_id in self._open

    async def open(self, hosts: list[str] | None) -> int:
        as_in_urls = hosts and [f"[{host}]" if ":" in host else host for host in hosts]
        opening = asyncio.create_task(self.connection.ask(OpenTab(as_in_urls), seconds=None))
        try:
            await asyncio.wait([opening], timeout=OPEN_SECONDS)
            if not opening.done():
                raise CatcronError("timeout", f"the browser opened no tab in {OPEN_SECONDS} s")
        except BaseException:
            opening.add_done_callback(self._close_unwanted)
            raise
        self.adopt(opening.result())
        return opening.result()

    def adopt(self, tab_id: int) -> None:
        self._open.add(tab_id)

    def close(self, tab_id: int) -> None:
        self.connection.notify(CloseTab(tab_id))

    def has_gone(self, tab_id: int) -> None:
        self._open.discard(tab_id)

    def _close_unwanted(self, opening: asyncio.Task[int]) -> None:
        if not opening.cancelled() and opening.exception() is None:
            self.close(opening.result())


class WorkTab:
    """Opened at its first use, and closed when it has been idle for a while."""

    def __init__(
        self,
        tabs: WorkTabs,
        is_needed: Callable[[], bool] = lambda: False,
        hosts: list[str] | None = None,
    ) -> None:
        """With `hosts`, the browser blocks the tab from going anywhere else."""
        self.tabs = tabs
        self._is_needed = is_needed
        self._hosts = hosts
        self.tab_id: int | None = None
        self._opening = asyncio.Lock()
        self._users = 0
        self._idle_timer: asyncio.TimerHandle | None = None

    @property
    def has_closed(self) -> bool:
        return not self._users and self.tab_id not in self.tabs

    @asynccontextmanager
    async def use(self, may_open: bool) -> AsyncIterator[int]:
        self._users += 1
        try:
            async with self._opening:
                if self.tab_id not in self.tabs:
                    self.tab_id = await self.tabs.open(self._hosts) if may_open else None
            if self.tab_id is None:
                raise CatcronError("notFound", "the work tab has closed; call navigate again")
            yield self.tab_id
        finally:
            self._users -= 1
            self._restart_idle_timer()

    def adopt(self, tab_id: int) -> None:
        """Stand for a tab that a page has opened."""
        self.tabs.adopt(tab_id)
        self.tab_id = tab_id
        self._restart_idle_timer()

    def close(self) -> None:
        if self.tab_id is not None:
            self.tabs.close(self.tab_id)
            self.tab_id = None

    def _restart_idle_timer(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        self._idle_timer = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._close_if_idle)

    def _close_if_idle(self) -> None:
        if self._users or self._is_needed():
            self._restart_idle_timer()
        else:
            self.close()
