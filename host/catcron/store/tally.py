"""How much a folder of files holds, kept in a file beside it so that no write has to count.

The engine and the workers write in the same folder. Each holds this file while it does.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from catcron.system.files import DRAFT_PREFIX, held, is_link

SUFFIX = ".tally"
# A change made by hand deep in the folder is noticed after this long.
TRUSTED_SECONDS = 600


class Tally(msgspec.Struct):
    size: int = 0
    entries: int = 0
    counted_at: float = 0
    # Of the folder itself, which shows most changes made by hand.
    modified: int = 0

    @property
    def age(self) -> float:
        return abs(time.time() - self.counted_at)

    def recount(self, folder: Path) -> None:
        # No write is under way while the tally is held, so a draft is what a killed one left.
        for draft in list(folder.rglob(f"{DRAFT_PREFIX}{'?' * 8}")):
            with suppress(OSError):
                draft.unlink()
        self.size, self.entries = measure(folder)
        self.counted_at = time.time()


@contextmanager
def changing(folder: Path) -> Iterator[Tally]:
    """The caller changes the folder and the tally alike. If it fails, the next one counts."""
    with held(folder.with_suffix(SUFFIX)) as file:
        tally = Tally()
        with suppress(msgspec.DecodeError):
            tally = msgspec.json.decode(file.read(), type=Tally)
        if tally.age > TRUSTED_SECONDS or tally.modified != _modified(folder):
            tally.recount(folder)
        file.seek(0)
        file.truncate()
        yield tally
        tally.modified = _modified(folder)
        with suppress(OSError):  # The change itself has been made.
            file.write(msgspec.json.encode(tally))


def measure(folder: Path) -> tuple[int, int]:
    """The bytes and the entries below a folder."""
    size = entries = 0
    for parent, folders, files in os.walk(folder):
        entries += len(folders) + len(files)
        folders[:] = [name for name in folders if not is_link(os.path.join(parent, name))]
        for name in files:
            with suppress(FileNotFoundError):
                size += os.lstat(os.path.join(parent, name)).st_size
    return size, entries


def _modified(folder: Path) -> int:
    return folder.stat().st_mtime_ns if folder.exists() else 0
