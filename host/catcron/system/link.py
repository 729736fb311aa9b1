"""Reaching the engine, and starting one if none holds the lock."""

import _socket  # `socket` would add enum and selectors to every start of the relay.
import os
import sys
import time

from catcron.system import paths
from catcron.system.lock import take_lock

# The engine sends this once it has taken a client on. One that is exiting hangs up without it,
# so the client has sent nothing yet and can safely try the next engine.
WELCOME = b"\x06"
START_SECONDS = 30


def connect() -> int | None:
    """A descriptor connected to the running engine, if there is one."""
    connection = _socket.socket(_socket.AF_UNIX)
    connection.settimeout(START_SECONDS)
    origin = os.open(".", getattr(os, "O_PATH", os.O_RDONLY))
    try:
        # A socket's address holds about 100 bytes, and the home's path may be longer.
        os.chdir(paths.home())
        connection.connect(paths.SOCKET_NAME)
        if connection.recv(1) != WELCOME:
            return None
        connection.setblocking(True)
        return connection.detach()
    except (FileNotFoundError, ConnectionError, BlockingIOError):
        return None
    except TimeoutError:
        raise _no_answer() from None
    finally:
        os.fchdir(origin)
        os.close(origin)
        connection.close()


def connect_or_start() -> int:
    deadline = time.monotonic() + START_SECONDS
    child = None
    while (connection := connect()) is None:
        if time.monotonic() > deadline:
            raise _no_answer()
        if child is not None:
            ended, status = os.waitpid(child, os.WNOHANG)
            if ended and os.waitstatus_to_exitcode(status) > 0:
                raise OSError(f"the engine could not start; see {paths.crash_file()}")
            child = None if ended else child
        elif (lock := take_lock()) is not None:
            child = _start_engine(lock)
        time.sleep(0.005)
    return connection


def end_input(connection: int) -> None:
    """Tell the engine that no more requests will come. It still answers those that it has."""
    half_closed = _socket.socket(fileno=connection)
    half_closed.shutdown(_socket.SHUT_WR)
    half_closed.detach()


def _no_answer() -> TimeoutError:
    return TimeoutError(f"the engine gave no answer in {START_SECONDS} s; see {paths.log_file()}")


def _start_engine(lock: int) -> int:
    """Hand the lock to a new engine, in a session of its own so that it outlives a browser."""
    os.set_inheritable(lock, True)
    rewrite = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
    try:
        return os.posix_spawn(
            sys.executable,
            [sys.executable, "-P", "-m", "catcron.engine", str(lock)],
            os.environ,
            file_actions=[
                (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
                (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
                (os.POSIX_SPAWN_OPEN, 2, paths.crash_file(), rewrite, 0o600),
            ],
            setsid=True,
        )
    finally:
        os.close(lock)
