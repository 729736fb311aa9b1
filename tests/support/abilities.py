"""What a system may lack. A test marked `needs("links")` is skipped there, with the reason."""

import ctypes
import functools
import os
import sys
import tempfile
from pathlib import Path

WINDOWS = sys.platform == "win32"
WINE = WINDOWS and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")


def _can_link():
    with tempfile.TemporaryDirectory() as folder:
        try:
            Path(folder, "link").symlink_to(folder)
        except OSError:
            return False
        return Path(folder, "link").is_symlink()


_ABILITIES = {
    "windows": (lambda: WINDOWS, "it is about Windows"),
    "unix": (lambda: not WINDOWS, "it is about Linux and macOS"),
    "linux": (lambda: sys.platform == "linux", "it is about Linux"),
    "links": (_can_link, "this user cannot make symbolic links, or wine only pretends to"),
    "junctions": (lambda: WINDOWS and not WINE, "only real Windows has junctions"),
    "full disk": (lambda: sys.platform == "linux", "only Linux can limit another's file sizes"),
    "terminal": (lambda: hasattr(os, "openpty"), "Windows has no pseudo-terminal in Python"),
    "removing open files": (lambda: not WINDOWS, "Windows lets nobody remove an open file"),
}


@functools.cache
def why_lacking(ability):
    is_there, reason = _ABILITIES[ability]
    return None if is_there() else reason
