"""Writing files safely and privately."""

import os
import tempfile
from pathlib import Path

DRAFT_PREFIX = ".catcron-draft-"


def write_atomically(path: Path, data: bytes) -> None:
    """A crash leaves either the old contents or the new."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=DRAFT_PREFIX)
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def open_privately(path: str, flags: int) -> int:
    """An `opener` whose new files only this user can read."""
    return os.open(path, flags, 0o600)


def identity(path: str) -> object:
    """Differs once a file that is held open has been removed, moved or replaced."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino
