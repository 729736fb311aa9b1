"""Reaching the engine, and starting one if none holds the lock."""

import sys
import time

from catcron.system import paths

if sys.platform == "win32":
    from catcron.system.windows.link import dial, end_input, read, use_binary_stdio, write
else:
    from catcron.system.posix.link import dial, end_input, read, use_binary_stdio, write

__all__ = ["connect", "connect_or_start", "end_input", "read", "use_binary_stdio", "write"]

# The engine sends this once it has taken a client on. One that is exiting hangs up without it,
# so the client has sent nothing yet and can safely try the next engine.
WELCOME = b"\x06"
START_SECONDS = 30


def connect() -> int | None:
    """A descriptor connected to the running engine, if there is one. Use `read` and `write`."""
    try:
        return dial(WELCOME, START_SECONDS)
    except (FileNotFoundError, ConnectionError, BlockingIOError):
        return None
    except TimeoutError:
        raise _no_answer() from None


def connect_or_start() -> int:
    deadline = time.monotonic() + START_SECONDS
    child = None
    while (connection := connect()) is None:
        from catcron.system.lock import start_engine, take_lock  # Most starts need neither.

        if time.monotonic() > deadline:
            raise _no_answer()
        if child is not None:
            if (status := child.poll()) is not None and status > 0:
                raise OSError(f"the engine could not start; see {paths.crash_file()}")
            child = child if status is None else None
        elif (lock := take_lock()) is not None:
            child = start_engine(lock)
        time.sleep(0.005)
    return connection


def _no_answer() -> TimeoutError:
    return TimeoutError(f"the engine gave no answer in {START_SECONDS} s; see {paths.log_file()}")
