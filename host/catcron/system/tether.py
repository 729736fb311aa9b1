"""Running another's program so that it and all that it starts end together, and with its owner."""

import os
import sys
from pathlib import Path


def tethered(command: list[str]) -> list[str]:
    """The command to start in place of this one. The caller gives it a new session."""
    if sys.platform == "win32":
        return [sys.executable, "-P", "-m", "catcron.system.windows.tether", *command]
    supervisor = Path(__file__).parent / "posix" / "tether.py"
    return [sys.executable, "-I", "-S", str(supervisor), str(os.getpid()), *command]
