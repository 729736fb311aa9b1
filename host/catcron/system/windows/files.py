"""Files on a system where some names are devices, and an open file cannot be replaced."""

import ctypes
import msvcrt
import os
import re
import shutil
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from catcron.system.device_names import DEVICE
from catcron.system.windows import access, api

assert sys.platform == "win32"

# A reader, a virus scanner or the search index has a file open for a moment.
IN_USE_SECONDS = 2

_REPLACE_AND_FLUSH = 0x1 | 0x8
_EXCLUSIVE = 2
_UNLIMITED = "\\\\?\\"


def replace(source: Path, target: Path) -> None:
    deadline = time.monotonic() + IN_USE_SECONDS
    while True:
        try:
            api.MoveFileEx(str(source), str(target), _REPLACE_AND_FLUSH)
        except PermissionError as error:
            if time.monotonic() > deadline:
                reason = "it is read-only, or another program has it open"
                raise PermissionError(error.errno, reason, str(target)) from None
            time.sleep(0.005)
        else:
            return


def open_privately(path: str, flags: int) -> int:
    is_new = not os.path.exists(path)
    descriptor = os.open(path, flags)
    if is_new:
        access.make_private(path)
    return descriptor


def rotate_log(log: str, older: str) -> None:
    try:
        os.rename(log, older)
    except PermissionError:  # Someone is reading it.
        shutil.copyfile(log, older)
        os.truncate(log, 0)


@contextmanager
def locked(descriptor: int) -> Iterator[None]:
    """`msvcrt.locking` would look only once a second."""
    handle, from_the_start = msvcrt.get_osfhandle(descriptor), ctypes.create_string_buffer(32)
    api.LockFileEx(handle, _EXCLUSIVE, 0, 1, 0, from_the_start)
    try:
        yield
    finally:
        api.UnlockFile(handle, 0, 0, 1, 0)


def is_link(path: str | os.PathLike[str]) -> bool:
    """A junction is one too."""
    with suppress(OSError):
        tag = os.lstat(path).st_reparse_tag
        return os.path.islink(path) or tag == stat.IO_REPARSE_TAG_MOUNT_POINT
    return False


def name_fault(name: str) -> str | None:
    # A colon would name a drive, or a stream that is hidden in another file.
    if found := re.search(r'[\x00-\x1f<>:"|?*\\]', name):
        return f"Windows allows no {found[0]!r} in a name"
    if name.endswith((".", " ")):
        return "Windows allows no dot or space at the end of a name"
    if found := DEVICE.match(name):
        return f"Windows keeps the name {found[1].upper()} for a device"
    return None


def real_path(path: Path) -> Path:
    """Without its prefix, a path may have only 260 characters."""
    real = os.path.realpath(path)
    if real.startswith(_UNLIMITED):
        return Path(real)
    return Path(_UNLIMITED + (f"UNC{real[1:]}" if real.startswith("\\\\") else real))
