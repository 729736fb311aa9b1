"""Taking turns at a host, in such a way that a page which hangs holds up no other for long."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager, asynccontextmanager

# Gives what the wait for a turn is spent in.
Waiting = Callable[[], AbstractContextManager[object]]


@asynccontextmanager
async def turn(places: asyncio.Semaphore, waiting: Waiting, seconds: float) -> AsyncIterator[None]:
    """After `seconds` the work goes on, and its place is given to the next."""
    with waiting():
        await places.acquire()
    held = [places]

    def release() -> None:
        if held:
            held.pop().release()

    timer = asyncio.get_running_loop().call_later(seconds, release)
    try:
        yield
    finally:
        timer.cancel()
        release()
