"""`isatty` is true of NUL too, which is what a scheduled job has for its input."""

import ctypes
import msvcrt
import sys
from ctypes.wintypes import DWORD

from catcron.system.windows import api

assert sys.platform == "win32"


def is_console(descriptor: int) -> bool:
    try:
        api.GetConsoleMode(msvcrt.get_osfhandle(descriptor), ctypes.byref(DWORD()))
    except OSError:
        return False
    return True
