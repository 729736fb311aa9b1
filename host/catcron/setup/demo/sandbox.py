"""The throwaway folder that stands in for the user's home."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from catcron.setup import engine_control


@contextmanager
def throwaway_home() -> Iterator[Path]:
    """For the rest of this process, and for its children, catcron's state is in here."""
    with tempfile.TemporaryDirectory(prefix="catcron-") as folder:
        os.environ["CATCRON_HOME"] = os.path.join(folder, "state")
        try:
            yield Path(folder)
        finally:
            engine_control.stop()
