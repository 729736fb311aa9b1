"""Telling dashboards to look again, a few times a second at most."""

import asyncio
from collections.abc import Callable

from catcron.engine.connection import Connection
from catcron.protocol.browser.scripts import Changed

ANNOUNCE_SECONDS = 0.2


class Changes:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._watchers: set[Connection] = set()
        self._timer: asyncio.TimerHandle | None = None

    def watch(self, connection: Connection) -> None:
        self._watchers.add(connection)

    def forget(self, connection: Connection) -> None:
        self._watchers.discard(connection)

    def announce(self) -> None:
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(ANNOUNCE_SECONDS, self._tell)

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _tell(self) -> None:
        self._timer = None
        self._on_change()
        for connection in self._watchers:
            if not connection.congested:
                connection.notify(Changed())
