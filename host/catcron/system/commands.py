"""The command lines of other people's programs."""

import os
import shlex
import sys
from pathlib import Path


def split_command(line: str) -> list[str]:
    """One that a person has typed as a single string."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        # There a backslash separates folders, and an apostrophe is a letter like any other.
        words.escape, words.quotes = "", '"'
    return list(words)


def tethered(command: list[str]) -> list[str]:
    """The command to start instead, in a new session: it and its children then end with us."""
    if sys.platform == "win32":
        return [sys.executable, "-P", "-m", "catcron.system.windows.tether", *command]
    supervisor = Path(__file__).parent / "posix" / "tether.py"
    return [sys.executable, "-I", "-S", str(supervisor), str(os.getpid()), *command]
