"""The engine's lock is a file that only one handle can write to. A child inherits the handle."""

import _winapi
import msvcrt
import os
import subprocess
import sys

from catcron.system import paths

assert sys.platform == "win32"

from catcron.system.windows.processes import python_module, start_apart

_SHARE_READING = 1
_OPEN_OR_CREATE = 4
_SHARING_VIOLATION = 32


def take_lock() -> int | None:
    """The descriptor that makes its holder the engine. The kernel frees it if the holder dies."""
    paths.make_home()
    try:
        handle = _winapi.CreateFile(
            paths.lock_file(), _winapi.GENERIC_WRITE, _SHARE_READING, 0, _OPEN_OR_CREATE, 0, 0
        )
    except OSError as error:
        if error.winerror == _SHARING_VIOLATION:
            return None
        raise
    return msvcrt.open_osfhandle(handle, os.O_NOINHERIT)


def start_engine(lock: int) -> subprocess.Popen[bytes]:
    """The lock is the new engine's from now on."""
    try:
        command, options = python_module("catcron.engine", msvcrt.get_osfhandle(lock))
        with open(paths.crash_file(), "wb") as stderr:
            return start_apart(command, stderr=stderr, **options)
    finally:
        os.close(lock)


def leave_starter(handle: int) -> int:
    os.set_handle_inheritable(handle, False)
    return msvcrt.open_osfhandle(handle, os.O_NOINHERIT)
