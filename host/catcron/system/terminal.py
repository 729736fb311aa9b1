"""Whether a person is at the other end of a standard stream."""

import sys
from typing import TextIO

if sys.platform == "win32":
    from catcron.system.windows.console import is_console
else:
    from os import isatty as is_console


def is_terminal(stream: TextIO) -> bool:
    return is_console(stream.fileno())
