"""Calling the scheduler when something is due."""

import asyncio
import logging
from collections.abc import Callable

from catcron.protocol.reasons import Words, words_of
from catcron.rpc.overruns import Stopwatch
from catcron.system import build

# Timers stand still while the machine sleeps and ignore changes of the clock,
# so the wall clock is looked at again at least this often.
LONGEST_SLEEP_SECONDS = 2.0
# A timer ends late: by a share of its length, and by rounding to milliseconds. So each wait stops
# short by that much, and the last moment is polled.
TIMER_SLACK = 0.01
TIMER_ROUNDING_SECONDS = 0.002
# A coarse clock, as on Windows, may still read this much short of a moment whose timer has ended.
CLOCK_STEP_SECONDS = 0.02

log = logging.getLogger(__name__)


def next_look(now: float) -> float:
    """When an idle engine next wakes. Its chores share the moment, since waking is what costs."""
    return ((now + CLOCK_STEP_SECONDS) // LONGEST_SLEEP_SECONDS + 1) * LONGEST_SLEEP_SECONDS


class Ticker:
    def __init__(self, tick: Callable[[], float | None]) -> None:
        """`tick` returns the seconds until it wants to be called again."""
        self._tick = tick
        self._loop = asyncio.get_running_loop()
        self._next: asyncio.Handle | None = None
        self._stopped = False
        self.failure: Words | None = None

    def wake(self) -> None:
        if isinstance(self._next, asyncio.TimerHandle):
            self._next.cancel()
            self._next = None
        self._next = self._next or self._loop.call_soon(self._run)

    def stop(self) -> None:
        self._stopped = True

    def _run(self) -> None:
        self._next, wait = None, None
        # After an upgrade, what is due is left for the engine that takes over.
        if self._stopped or build.is_replaced():
            return
        try:
            with Stopwatch("the scheduler"):
                wait, self.failure = self._tick(), None
        except Exception as error:
            if self.failure != words_of(error):
                log.exception("the scheduler is held up, and will keep trying")
            self.failure = words_of(error)
        now = self._loop.time()
        when = next_look(now)
        if wait is not None:
            when = min(when, now + wait * (1 - TIMER_SLACK) - TIMER_ROUNDING_SECONDS)
        self._next = self._next or self._loop.call_at(when, self._run)
