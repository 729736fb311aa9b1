"""Writing files safely and privately."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

if sys.platform == "win32":
    from catcron.system.windows import files as _native
else:
    from catcron.system.posix import files as _native

is_link = _native.is_link
name_fault = _native.name_fault
open_privately = _native.open_privately
real_path = _native.real_path
replace = _native.replace
rotate_log = _native.rotate_log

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


@contextmanager
def held(path: Path) -> Iterator[BinaryIO]:
    """Open to read and write, once nobody else has it. The kernel frees it if its holder dies."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    with open(descriptor, "r+b", buffering=0) as file, _native.locked(descriptor):
        yield file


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
