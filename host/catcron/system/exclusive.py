"""A file that threads and processes hold in turn."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

if sys.platform == "win32":
    from catcron.system.windows.files import locked
else:
    from catcron.system.posix.files import locked


@contextmanager
def held(path: Path) -> Iterator[BinaryIO]:
    """Open to read and write, once nobody else has it. The kernel frees it if its holder dies."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    with open(descriptor, "r+b", buffering=0) as file, locked(descriptor):
        yield file
