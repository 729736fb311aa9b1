"""The engine's lock is an `flock`, which a child inherits with its descriptor."""

import fcntl
import os
import sys

from catcron.system import paths

assert sys.platform != "win32"


def take_lock() -> int | None:
    """The descriptor that makes its holder the engine. The kernel frees it if the holder dies."""
    paths.make_home()
    lock = os.open(paths.lock_file(), os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(lock)
        return None
    return lock


class Child:
    """As much of `Popen` as is needed, without the time that its import takes."""

    def __init__(self, pid: int) -> None:
        self._pid = pid

    def poll(self) -> int | None:
        ended, status = os.waitpid(self._pid, os.WNOHANG)
        return os.waitstatus_to_exitcode(status) if ended else None


def start_engine(lock: int) -> Child:
    """The lock is the new engine's from now on."""
    os.set_inheritable(lock, True)
    rewrite = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
        (os.POSIX_SPAWN_OPEN, 2, paths.crash_file(), rewrite, 0o600),
    ]
    command = [sys.executable, "-P", "-m", "catcron.engine", str(lock)]
    try:
        return Child(os.posix_spawn(sys.executable, command, os.environ, file_actions=streams))
    finally:
        os.close(lock)


def leave_starter(lock: int) -> int:
    """The new engine's side of `start_engine`. Returns the lock's descriptor."""
    # To outlive a browser. `posix_spawn` cannot do this in conda's Python, built for an old libc.
    os.setsid()
    # A worker that held the lock after the engine's death would keep the next engine out.
    os.set_inheritable(lock, False)
    return lock
