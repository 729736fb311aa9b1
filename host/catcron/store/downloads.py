"""Saving a file that a site has named, under a name that is safe and overwrites nothing."""

import itertools
import mimetypes
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from catcron.store.workspace import Workspace
from catcron.system.device_names import DEVICE
from catcron.text import UNSHOWABLE

# File systems allow 255 bytes, and a character takes up to four.
MAX_CHARACTERS = 55
_UNSAFE = re.compile(f'[\x00-\x1f{UNSHOWABLE}<>:"/\\\\|?*]')


def names_like(name: str) -> Iterator[str]:
    """The name itself, and then the same with a number."""
    path = PurePosixPath(name)
    yield name
    yield from (f"{path.stem} ({number}){path.suffix}" for number in itertools.count(2))


def save_download(workspace: Workspace, name: str, content_type: str, body: bytes) -> str:
    """Returns its path. The same file is not saved twice."""
    path = PurePosixPath(_UNSAFE.sub("_", name).strip(". ~") or "download")
    suffix = path.suffix[:8] or mimetypes.guess_extension(content_type.partition(";")[0]) or ""
    safe = "_" * bool(DEVICE.match(path.name)) + path.stem[:MAX_CHARACTERS] + suffix
    free = next(
        it for it in names_like(safe) if not workspace.has(it) or workspace.read(it) == body
    )
    workspace.write(free, body)
    return free
