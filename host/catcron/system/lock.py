"""The lock that makes one process the engine, and handing it to a new one."""

import os
import sys

from catcron.system import paths

if sys.platform == "win32":
    from catcron.system.windows.lock import leave_starter, start_engine, take_lock
else:
    from catcron.system.posix.lock import leave_starter, start_engine, take_lock

__all__ = ["is_locked", "leave_starter", "start_engine", "take_lock"]


def is_locked() -> bool:
    if not os.path.exists(paths.lock_file()):
        return False
    if (lock := take_lock()) is not None:
        os.close(lock)
    return lock is None
