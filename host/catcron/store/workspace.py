"""A folder of files, as `CAT.agent.opfs` and a task's model see it."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.structs import Data
from catcron.store import tally
from catcron.system.files import DRAFT_PREFIX, is_link, name_fault, real_path, write_atomically

MAX_ENTRIES = 10_000
RECOUNT_SECONDS = 1
MAX_DEPTH = 32
MAX_PATH_CHARACTERS = 1000

# What looks like a place on the user's disk. A plain leading slash is the top of the folder.
_ELSEWHERE = re.compile(
    r"\s*(~[\w.-]*[/\\]|[A-Za-z]:[/\\]|file:|\$\{?HOME|%\w+%|/(home|Users|tmp)/)"
)


class Entry(Data):
    name: str
    type: Literal["file", "directory"]
    size: int


class Workspace:
    def __init__(self, root: Path, quota_mb: int) -> None:
        self._root = real_path(root)
        self._quota_mb = quota_mb

    def write(self, path: str, data: bytes) -> None:
        if _ELSEWHERE.match(path):
            raise CatcronError(
                "forbidden",
                f"path: “{clip(path)}” is outside OPFS, and nothing was saved. Give a path "
                "inside it, such as notes/a.md, and tell the user that the file is there",
            )
        self.restore(path, data)

    def restore(self, path: str, data: bytes) -> None:
        """Write a file that was stored before, under whatever path it had then."""
        with self._reach(path) as file, tally.changing(self._root) as held:
            if file == self._root or file.is_dir():
                raise IsADirectoryError
            size = len(data) - (file.stat().st_size if file.exists() else 0)
            below_root = [file, *file.parents][: len(file.relative_to(self._root).parts)]
            entries = sum(not place.exists() for place in below_root)
            # The user may have made room by hand.
            if not self._has_room(held, size, entries) and held.age > RECOUNT_SECONDS:
                held.recount(self._root)
            if self._has_room(held, size, entries):
                write_atomically(file, data)
                held.size += size
                held.entries += entries
                return
        raise CatcronError(
            "limitExceeded",
            f"the folder's quota is {self._quota_mb} MiB (workspace_quota_mb in the settings) "
            f"and {MAX_ENTRIES:,} entries",
        )

    def has(self, path: str) -> bool:
        with self._reach(path) as place:
            return place.exists()

    def read(self, path: str) -> bytes:
        with self._reach(path) as file:
            if file.is_dir():
                raise IsADirectoryError
            return file.read_bytes()

    def entries(self, path: str) -> list[Entry]:
        with self._reach(path) as folder:
            if folder == self._root and not folder.exists():
                return []
            with os.scandir(folder) as listing:
                found = [entry for each in listing if (entry := _entry(each))]
            return sorted(found, key=lambda entry: entry.name)

    def delete(self, path: str) -> None:
        with self._reach(path) as target:
            if target == self._root:
                raise CatcronError("invalidParams", "path: name a file or folder to delete")
            target.stat()  # A path that is not there must not cost the next write a count.
            with tally.changing(self._root) as held:
                if target.is_dir():
                    size, entries = tally.measure(target)
                    shutil.rmtree(target)
                else:
                    size, entries = target.stat().st_size, 0
                    target.unlink()
                held.size -= size
                held.entries -= entries + 1

    def erase(self) -> None:
        shutil.rmtree(self._root, ignore_errors=True)
        self._root.with_suffix(tally.SUFFIX).unlink(missing_ok=True)

    def _has_room(self, held: tally.Tally, size: int, entries: int) -> bool:
        most = self._quota_mb * 1024 * 1024
        return held.size + size <= most and held.entries + entries <= MAX_ENTRIES

    @contextmanager
    def _reach(self, path: str) -> Iterator[Path]:
        """The real place of a path, with failures worded in the caller's terms."""
        shown = f"path: “{clip(path)}”"
        parts = _parts(path)
        if "\0" in path or len(path) > MAX_PATH_CHARACTERS or len(parts) > MAX_DEPTH:
            raise CatcronError(
                "invalidParams",
                f"{shown} must have no NUL, and at most {MAX_PATH_CHARACTERS:,} characters "
                f"and {MAX_DEPTH} levels",
            )
        if parts and parts[-1].startswith(DRAFT_PREFIX):
            raise CatcronError("invalidParams", f"{shown}: {DRAFT_PREFIX} names are catcron's own")
        if ".." not in parts and (fault := next(filter(None, map(name_fault, parts)), None)):
            raise CatcronError("invalidParams", f"{shown} cannot be used: {fault}")
        target = self._root if ".." in parts else real_path(self._root.joinpath(*parts))
        if ".." in parts or not target.is_relative_to(self._root):
            raise CatcronError("forbidden", f"{shown} leads out of the folder")
        try:
            yield target
        except IsADirectoryError:
            raise CatcronError("invalidParams", f"{shown} is a folder") from None
        except (FileNotFoundError, NotADirectoryError, FileExistsError):
            # Judged by what is there, since systems differ in which of these they raise.
            if not any(place.is_file() for place in (target, *target.parents)):
                raise CatcronError("notFound", f"{shown} does not exist") from None
            raise CatcronError("invalidParams", f"{shown} takes a file for a folder") from None
        except OSError as error:
            raise CatcronError("storage", f"{shown}: {error.strerror}") from None


def _entry(found: os.DirEntry[str]) -> Entry | None:
    if is_link(found) or found.name.startswith(DRAFT_PREFIX):
        return None
    if found.is_dir():
        return Entry(found.name, "directory", 0)
    try:
        return Entry(found.name, "file", found.stat().st_size)
    except FileNotFoundError:  # Another run has just deleted it.
        return None


def files_below(folder: Path, strict: bool = True) -> Iterator[str]:
    """The path of each file, in order. Links are left out.

    A folder that cannot be listed is an error if `strict`, unless it has just been deleted.
    """

    def refuse(error: OSError) -> None:
        if strict and not isinstance(error, FileNotFoundError):
            raise error

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not is_link(Path(parent, name)))
        for file in (Path(parent, name) for name in sorted(names)):
            if not is_link(file) and file.is_file() and not file.name.startswith(DRAFT_PREFIX):
                yield file.relative_to(folder).as_posix()


def tidy_path(path: str) -> str:
    return "/".join(_parts(path))


def _parts(path: str) -> list[str]:
    """A leading slash means the top of the folder."""
    return [part for part in path.replace("\\", "/").split("/") if part not in ("", ".")]
