"""A script's own folder, which `CAT.agent.opfs` and its tasks' model share."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.structs import Data
from catcron.system.files import DRAFT_PREFIX, write_atomically

MAX_ENTRIES = 10_000
MAX_DEPTH = 32
MAX_PATH_CHARACTERS = 1000


class Entry(Data):
    name: str
    type: Literal["file", "directory"]
    size: int


class Workspace:
    def __init__(self, root: Path, quota_mb: int) -> None:
        self._root = root.resolve()
        self._quota_mb = quota_mb

    def write(self, path: str, data: bytes) -> None:
        with self._reach(path) as file:
            if file == self._root or file.is_dir():
                raise IsADirectoryError
            others = [entry for entry in self._root.rglob("*") if entry != file]
            used = sum(entry.lstat().st_size for entry in others if not entry.is_dir())
            if used + len(data) > self._quota_mb * 1024 * 1024 or len(others) >= MAX_ENTRIES:
                raise CatcronError(
                    "limitExceeded",
                    f"the folder's quota is {self._quota_mb} MiB (workspace_quota_mb in the "
                    f"settings) and {MAX_ENTRIES:,} entries",
                )
            write_atomically(file, data)

    def read(self, path: str) -> bytes:
        with self._reach(path) as file:
            return file.read_bytes()

    def entries(self, path: str) -> list[Entry]:
        with self._reach(path) as folder:
            if folder == self._root and not folder.exists():
                return []
            return [
                Entry(entry.name, "directory", 0)
                if entry.is_dir()
                else Entry(entry.name, "file", entry.stat().st_size)
                for entry in sorted(folder.iterdir())
                if not entry.is_symlink() and not entry.name.startswith(DRAFT_PREFIX)
            ]

    def delete(self, path: str) -> None:
        with self._reach(path) as target:
            if target == self._root:
                raise CatcronError("invalidParams", "path: name a file or folder to delete")
            if target.is_dir():
                shutil.rmtree(target)
            else:
                target.unlink()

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
        target = Path(os.path.realpath(self._root.joinpath(*parts)))
        if ".." in parts or not target.is_relative_to(self._root):
            raise CatcronError("forbidden", f"{shown} leads out of the script's folder")
        try:
            yield target
        except FileNotFoundError:
            raise CatcronError("notFound", f"{shown} does not exist") from None
        except IsADirectoryError:
            raise CatcronError("invalidParams", f"{shown} is a folder") from None
        except (NotADirectoryError, FileExistsError):
            raise CatcronError("invalidParams", f"{shown} takes a file for a folder") from None
        except OSError as error:
            raise CatcronError("storage", f"{shown}: {error.strerror}") from None


def tidy_path(path: str) -> str:
    return "/".join(_parts(path))


def _parts(path: str) -> list[str]:
    """A leading slash means the top of the script's folder."""
    return [part for part in path.replace("\\", "/").split("/") if part not in ("", ".")]
