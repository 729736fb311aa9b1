"""Files on a system where any name will do, and an open file can be replaced."""

import fcntl
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

assert sys.platform != "win32"


def replace(source: Path, target: Path) -> None:
    """Rename a file or a folder. The change is on disk when this returns."""
    os.replace(source, target)
    folder = os.open(target.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def open_privately(path: str, flags: int) -> int:
    """An `opener` whose new files only this user can read."""
    return os.open(path, flags, 0o600)


def rotate_log(log: str, older: str) -> None:
    if os.path.exists(log):
        os.rename(log, older)


@contextmanager
def locked(descriptor: int) -> Iterator[None]:
    fcntl.flock(descriptor, fcntl.LOCK_EX)  # Until it is closed.
    yield


def is_link(path: str | os.PathLike[str]) -> bool:
    return os.path.islink(path)


def name_fault(name: str) -> str | None:
    """Why this system cannot give a file this name, which has no slash or NUL."""
    return None


def real_path(path: Path) -> Path:
    """With its links followed, in the form that allows the longest paths below it."""
    return Path(os.path.realpath(path))
