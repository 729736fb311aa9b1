"""Writing files safely and privately."""

import os
import sys
import tempfile
from pathlib import Path

if sys.platform == "win32":
    from catcron.system.windows.files import (
        is_link,
        name_fault,
        open_privately,
        real_path,
        replace,
        rotate_log,
    )
else:
    from catcron.system.posix.files import (
        is_link,
        name_fault,
        open_privately,
        real_path,
        replace,
        rotate_log,
    )

__all__ = ["is_link", "name_fault", "open_privately", "real_path", "replace", "rotate_log"]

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
        replace(Path(draft), path)
    finally:
        Path(draft).unlink(missing_ok=True)


def identity(path: str) -> object:
    """Differs once a file that is held open has been removed, moved or replaced."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def is_same_file(path: str, known: object) -> bool:
    """`known` is an earlier `identity`. The file may have gone even before that was taken."""
    return known is not None and identity(path) == known
