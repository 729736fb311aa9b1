"""How many workers read watched pages at one time."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from catcron.engine.runs.pool import MOST_IDLE

# A job that takes longer than this is waiting for its site.
SLOW_SECONDS = 0.25
# The first job of a burst may also have to start its worker.
START_SECONDS = 2.0


class Lanes:
    """Starting a worker costs as much as fifty quick reads, so one is added only for a slow job."""

    def __init__(self) -> None:
        self._workers = asyncio.Semaphore(MOST_IDLE)
        self._quick = asyncio.Lock()
        self._under_way = 0

    @asynccontextmanager
    async def take(self) -> AsyncIterator[None]:
        patience = SLOW_SECONDS if self._under_way else START_SECONDS
        ended = asyncio.Event()
        self._under_way += 1
        try:
            async with self._workers:
                await self._quick.acquire()

                def let_the_next_in() -> None:
                    if not ended.is_set():
                        ended.set()
                        self._quick.release()

                timer = asyncio.get_running_loop().call_later(patience, let_the_next_in)
                try:
                    yield
                finally:
                    timer.cancel()
                    let_the_next_in()
        finally:
            self._under_way -= 1
