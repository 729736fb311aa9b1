"""Noticing work that holds the engine's one thread for too long."""

import logging
import time
import types
from collections.abc import Coroutine, Generator
from typing import Any, TypeVar

LONGEST_CPU_SECONDS = 0.05

T = TypeVar("T")

log = logging.getLogger(__name__)


class Stopwatch:
    """Logs a `with` block that overruns."""

    __slots__ = ("_began", "_work")

    def __init__(self, work: str) -> None:
        self._work = work

    def __enter__(self) -> None:
        self._began = time.thread_time()

    def __exit__(self, *_: object) -> None:
        if (spent := time.thread_time() - self._began) > LONGEST_CPU_SECONDS:
            log.warning("%.80r held the engine for %d ms", self._work, spent * 1000)


@types.coroutine
def timed(name: str, work: Coroutine[Any, Any, T]) -> Generator[Any, None, T]:
    """Await `work`, with a stopwatch on each stretch between its waits."""
    thrown: BaseException | None = None
    while True:
        try:
            with Stopwatch(name):
                waiting_for = work.throw(thrown) if thrown else work.send(None)
        except StopIteration as end:
            result: T = end.value
            return result
        try:
            thrown = yield waiting_for
        except BaseException as error:
            thrown = error
