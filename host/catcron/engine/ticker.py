"""Calling the scheduler when something is due."""

import asyncio
import logging
from collections.abc import Callable

# Timers stand still while the machine sleeps and ignore changes of the clock,
# so the wall clock is looked at again at least this often.
LONGEST_SLEEP_SECONDS = 2.0
# The kernel may end a long wait late by a thousandth of its length. A short last one is exact.
FINAL_APPROACH_SECONDS = 0.05

log = logging.getLogger(__name__)


class Ticker:
    def __init__(self, tick: Callable[[], float | None]) -> None:
        """`tick` returns the seconds until it wants to be called again."""
        self._tick = tick
        self._loop = asyncio.get_running_loop()
        self._next: asyncio.Handle | None = None
        self._stopped = False
        self.failure: str | None = None

    def wake(self) -> None:
        if isinstance(self._next, asyncio.TimerHandle):
            self._next.cancel()
            self._next = None
        self._next = self._next or self._loop.call_soon(self._run)

    def stop(self) -> None:
        self._stopped = True

    def _run(self) -> None:
        self._next, wait = None, None
        if self._stopped:
            return
        try:
            wait, self.failure = self._tick(), None
        except Exception as error:
            if self.failure != str(error):
                log.exception("the scheduler is held up, and will keep trying")
            self.failure = str(error)
        if wait is None:
            wait = LONGEST_SLEEP_SECONDS
        elif wait > 2 * FINAL_APPROACH_SECONDS:
            wait = min(wait - FINAL_APPROACH_SECONDS, LONGEST_SLEEP_SECONDS)
        self._next = self._next or self._loop.call_later(wait, self._run)
