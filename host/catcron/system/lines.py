"""Passing on a program's output, for a reader that would keep an endless line in memory."""

import os
from typing import IO

MAX_LINE_BYTES = 64_000_000


def pass_on(output: IO[bytes]) -> None:
    """To stdout, until it ends, nobody reads it, or a line is too long, which stderr is told."""
    length = 0
    try:
        while piece := os.read(output.fileno(), 65536):
            _, has_break, rest = piece.rpartition(b"\n")
            if (length := len(rest) + (0 if has_break else length)) > MAX_LINE_BYTES:
                os.write(2, b"\nit wrote over %d MB with no line break" % (MAX_LINE_BYTES // 10**6))
                return
            while piece:
                piece = piece[os.write(1, piece) :]
    except OSError:
        return
