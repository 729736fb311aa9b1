"""Starting the code that is installed now, from a process whose own code may be older."""

import os
import subprocess
import sys
import time
from typing import NoReturn

INSTALLER_SECONDS = 120
PROBE_PAUSE_SECONDS = 1

_PYTHON = [sys.executable, "-P"]
_HANDOVER = [*_PYTHON, "-m", "catcron.setup.handover"]


def hand_over() -> None:
    """Replace the running engine if it is of an older version, and wait until that is done."""
    # In a session of its own, since a worker that asks for this is killed with the old engine.
    subprocess.run(_HANDOVER, stdin=subprocess.DEVNULL, start_new_session=True, check=False)


def wait_for_installer() -> bool:
    """Wait until the installed engine can be imported. False if it never can."""
    deadline = time.monotonic() + INSTALLER_SECONDS
    while not _can_import_engine():
        if time.monotonic() > deadline:
            return False
        time.sleep(PROBE_PAUSE_SECONDS)
    return True


def serve_again() -> NoReturn:
    """Become a new `catcron serve`. The service manager must not see this process end."""
    command = [*_PYTHON, "-c", "import sys, catcron.cli.main as cli; sys.exit(cli.main())", "serve"]
    if sys.platform == "win32":
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)


def _can_import_engine() -> bool:
    try:
        probe = subprocess.run(
            [*_PYTHON, "-c", "import catcron.engine.server"], capture_output=True
        )
    except OSError:  # The environment itself is being made again.
        return False
    return probe.returncode == 0
