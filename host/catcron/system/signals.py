"""The ways in which the system asks a process to end."""

import signal
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import asyncio

if sys.platform == "win32":
    _ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGBREAK)
else:
    _ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def call_on_ending(loop: "asyncio.AbstractEventLoop", callback: Callable[[], None]) -> None:
    for number in _ENDINGS:
        if sys.platform == "win32":
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(callback))
        else:
            loop.add_signal_handler(number, callback)


def interrupt_on_ending() -> None:
    """Raise KeyboardInterrupt, so that `finally` blocks run."""
    for number in _ENDINGS:
        signal.signal(number, signal.default_int_handler)
