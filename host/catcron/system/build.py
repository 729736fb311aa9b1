"""Which build of catcron this process runs, and whether its files have been replaced since."""

import os

import catcron


def _stamp() -> str | None:
    try:
        return f"{catcron.__file__}@{os.stat(catcron.__file__).st_mtime_ns}"
    except OSError:
        return None


# Tells one installation from another, even when their version numbers are the same.
STAMP = _stamp() or ""


def is_replaced() -> bool:
    return _stamp() != STAMP
