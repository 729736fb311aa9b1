"""A command line that a person has typed as one string."""

import shlex
import sys


def split_command(line: str) -> list[str]:
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        # There a backslash separates folders, and an apostrophe is a letter like any other.
        words.escape, words.quotes = "", '"'
    return list(words)
