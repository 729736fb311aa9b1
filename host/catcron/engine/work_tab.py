"""A background tab for reading pages, so that none of the user's tabs is taken over."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from catcron.engine.peer import Peer
from catcron.protocol.errors import CatcronError
from catcron.protocol.messages import decode

IDLE_SECONDS = 15


class WorkTab:
    def __init__(
        self,
        browser: Peer,
        open_ids: set[int],
        is_needed: Callable[[], bool] = lambda: False,
        hosts: list[str] | None = None,
    ) -> None:
        """With `hosts`, the browser blocks the tab from going anywhere else."""
        self.browser = browser
        self._open_ids = open_ids
        self._is_needed = is_needed
        self._hosts = hosts
        self.tab_id: int | None = None
        self._opening = asyncio.Lock()
        self._users = 0
        self._idle_timer: asyncio.TimerHandle | None = None

    @asynccontextmanager
    async def use(self, may_open: bool) -> AsyncIterator[int]:
        self._users += 1
        try:
            async with self._opening:
                if self.tab_id not in self._open_ids:
                    self.tab_id = await self._open() if may_open else None
            if self.tab_id is None:
                raise CatcronError("notFound", "the work tab has closed; call navigate again")
            yield self.tab_id
        finally:
            self._users -= 1
            self._restart_idle_timer()

    def close(self) -> None:
        """The id stays among the open ones until the browser says that the tab has gone."""
        if self.tab_id is not None:
            self.browser.notify("tab.close", {"tabId": self.tab_id})
            self.tab_id = None

    async def _open(self) -> int:
        hosts = self._hosts and [f"[{host}]" if ":" in host else host for host in self._hosts]
        tab_id = decode(await self.browser.request("tab.open", {"hosts": hosts}), int)
        self._open_ids.add(tab_id)
        return tab_id

    def _restart_idle_timer(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        self._idle_timer = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._close_if_idle)

    def _close_if_idle(self) -> None:
        if self._users or self._is_needed():
            self._restart_idle_timer()
        else:
            self.close()
