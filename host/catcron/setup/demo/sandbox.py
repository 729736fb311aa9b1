"""The throwaway folder that stands in for the user's home."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from catcron.setup import engine_control

EXIT_SECONDS = 10


@contextmanager
def throwaway_home() -> Iterator[Path]:
    """For the rest of this process, and for its children, catcron's state is in here."""
    folder = tempfile.TemporaryDirectory(prefix="catcron-")
    os.environ["CATCRON_HOME"] = os.path.join(folder.name, "state")
    try:
        yield Path(folder.name)
    finally:
        try:
            engine_control.stop()
        finally:
            _delete(folder)


def _delete(folder: tempfile.TemporaryDirectory[str]) -> None:
    """Windows keeps a file until the last of a browser's processes has let go of it."""
    for _ in range(EXIT_SECONDS * 10):
        with suppress(OSError):
            return folder.cleanup()
        time.sleep(0.1)
    return folder.cleanup()
