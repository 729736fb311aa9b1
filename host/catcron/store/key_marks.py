"""A file marks each entry that was saved in the keyring, and holds its name.

The keyring is opened only for a marked entry, so a model that has no key never waits for it or
makes it ask for a password.
"""

import hashlib
from pathlib import Path

from catcron.system import paths
from catcron.system.files import write_atomically


def is_marked(entry: str) -> bool:
    return _file_of(entry).exists()


def mark(entry: str) -> None:
    write_atomically(_file_of(entry), entry.encode())


def unmark(entry: str) -> None:
    _file_of(entry).unlink(missing_ok=True)


def mark_files() -> list[Path]:
    return list(Path(paths.key_marks_folder()).glob("[0-9a-f]" * 64))


def named_entries() -> list[str]:
    """The marks that 0.1.0 made are empty, so their entries are not among these."""
    return sorted(filter(None, (each.read_text("utf-8") for each in mark_files())))


def _file_of(entry: str) -> Path:
    return Path(paths.key_marks_folder(), hashlib.sha256(entry.encode()).hexdigest())
