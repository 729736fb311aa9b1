"""How long to wait for something that may hang, and how often to try what may fail."""

import random
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from catcron.protocol.errors import CatcronError
from catcron.protocol.failures import TransientError
from catcron.protocol.reasons import Reason, Why, Words, words_of
from catcron.system import clocks

T = TypeVar("T")

BACK_OFF_SECONDS = (0.5, 1, 2, 4, 8, 16, 30, 60)
# The worker gives up this long before the engine would end it, in order to say why.
MARGIN_SECONDS = 1
# Set once a thread has been left behind.
abandoned = threading.Event()


class Deadline:
    """The end of a run, on the real clock. Tests pass in another."""

    def __init__(self, at: float) -> None:
        self._at = at - MARGIN_SECONDS

    def seconds_left(self) -> float:
        return self._at - clocks.awake_seconds()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)


def persist(
    attempt: Callable[[], T], deadline: Deadline, tell: Callable[[Words, float], None]
) -> T:
    """Try again after each `TransientError` failure, while tries and time are left.

    `tell` hears each failure, and the seconds until the next try.
    """
    for seconds in BACK_OFF_SECONDS:
        try:
            return attempt()
        except TransientError as failure:
            wait = max(failure.wait, seconds * random.uniform(0.75, 1))
            if wait + MARGIN_SECONDS >= deadline.seconds_left():
                failure.args = (Why.noTimeToRetry(failure),)
                raise
            tell(words_of(failure), wait)
            deadline.sleep(wait)
    return attempt()


def retry_note(failure: Words, seconds: float) -> Reason:
    return Why.nextTry(failure, max(1, round(seconds)))


def within(seconds: float, work: Callable[[], T], too_late: CatcronError) -> T:
    """Stop waiting for a call that cannot be interrupted. Its thread ends with the worker."""
    result: Future[T] = Future()

    def perform() -> None:
        try:
            result.set_result(work())
        except BaseException as error:
            result.set_exception(error)

    thread = threading.Thread(target=perform, daemon=True)
    thread.start()
    thread.join(seconds)
    if not result.done():
        abandoned.set()
        raise too_late
    return result.result()
