"""The lock that makes one process the engine."""

import fcntl
import os

from catcron.system import paths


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


def is_locked() -> bool:
    if not os.path.exists(paths.lock_file()):
        return False
    if (lock := take_lock()) is not None:
        os.close(lock)
    return lock is None


def keep_from_children(lock: int) -> None:
    """A worker that held the lock after the engine's death would keep the next engine out."""
    os.set_inheritable(lock, False)
