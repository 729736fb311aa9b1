"""Reaching the engine, and starting one if none holds the lock."""

import os
import sys
import time

from catcron import __version__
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
_HELLO = b'{"jsonrpc":"2.0","id":0,"method":"hello"}'


def connect() -> int | None:
    """A descriptor connected to the running engine, if there is one. Use `read` and `write`."""
    try:
        return dial(WELCOME, START_SECONDS)
    except (FileNotFoundError, ConnectionError, BlockingIOError):
        return None
    except TimeoutError:
        raise _no_answer() from None


def connect_or_start() -> int:
    """Like `connect`, but starts an engine if there is none, and replaces an older version's."""
    connection = _connect_or_start_any()
    if _is_of_this_version(connection):
        return connection
    from catcron.system.upgrades import hand_over  # Its imports would slow every start.

    os.close(connection)
    hand_over()
    return _connect_or_start_any()


def _is_of_this_version(connection: int) -> bool:
    """Without a JSON parser, whose import the relay cannot afford."""
    answer = b""
    try:
        write(connection, len(_HELLO).to_bytes(4, sys.byteorder) + _HELLO)
        while not answer.endswith(b"}}") and (more := read(connection, 1 << 16)):
            answer += more
    except ConnectionError:
        return False
    return f'"version":"{__version__}"'.encode() in answer


def _connect_or_start_any() -> int:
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
