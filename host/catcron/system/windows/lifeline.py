"""A worker need not watch the engine: its job ends it."""

import msvcrt
import os
import sys

assert sys.platform == "win32"


def attach_to_engine() -> int:
    """The descriptor of the line to the engine."""
    line = int(sys.argv[1])
    os.set_handle_inheritable(line, False)
    return msvcrt.open_osfhandle(line, os.O_NOINHERIT)


def wait_for_the_end() -> None:
    os._exit(0)
