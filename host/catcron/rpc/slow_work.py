"""The requests of one connection that are waiting for something, such as a worker."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from catcron.rpc.overruns import Stopwatch, timed

MAX_REQUESTS = 5000
MAX_MEBIBYTES = 128
LIMIT = f"{MAX_REQUESTS:,} requests or {MAX_MEBIBYTES} MiB may be under way"


class SlowWork:
    def __init__(self) -> None:
        self._sizes: dict[asyncio.Task[Any], int] = {}
        self._bytes = 0

    def __len__(self) -> int:
        return len(self._sizes)

    @property
    def has_room(self) -> bool:
        return len(self) < MAX_REQUESTS and self._bytes <= MAX_MEBIBYTES << 20

    def start(
        self, work: Coroutine[Any, Any, object], name: str, size: int, end: Callable[[object], None]
    ) -> None:
        """`end` gets its result or its error, unless it is cancelled."""

        async def perform() -> object:
            return await timed(name, work)

        def on_done(task: asyncio.Task[Any]) -> None:
            self._bytes -= self._sizes.pop(task)
            work.close()  # It may have been cancelled before it began.
            if not task.cancelled():
                with Stopwatch(name):
                    end(task.exception() or task.result())

        task = asyncio.create_task(perform())
        self._sizes[task] = size
        self._bytes += size
        task.add_done_callback(on_done)

    def cancel(self) -> None:
        for task in self._sizes:
            task.cancel()
