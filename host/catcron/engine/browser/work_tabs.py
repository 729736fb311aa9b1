"""Background tabs for reading pages, so that none of the user's tabs is taken over."""

import asyncio

from catcron.protocol.browser.tabs import CloseTab, OpenTab
from catcron.protocol.reasons import Why
from catcron.rpc.peer import Peer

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
                raise Why.noTabOpened.error(OPEN_SECONDS)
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
