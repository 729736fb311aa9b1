"""The login service on macOS: a launchd agent."""

import contextlib
import os
import plistlib
import sys
import time
from pathlib import Path

from catcron.setup.installation import SetupError, executable
from catcron.setup.service.base import Manager, environment, manage

assert sys.platform != "win32"

BOOTOUT_SECONDS = 15


class Launchd(Manager):
    label = "catcron.engine"

    def __init__(self) -> None:
        self.file = Path.home() / "Library" / "LaunchAgents" / f"{self.label}.plist"

    def definition(self) -> bytes:
        return plistlib.dumps(
            {
                "Label": self.label,
                "ProgramArguments": [str(executable("catcron")), "serve"],
                "EnvironmentVariables": environment(),
                "RunAtLoad": True,
                "KeepAlive": {"SuccessfulExit": False},
            }
        )

    def require_available(self) -> None:
        manage("launchctl", "print", f"gui/{os.getuid()}")

    def start(self) -> None:
        with contextlib.suppress(SetupError):  # It may not be loaded.
            self.stop()
        # `bootout` returns before the job has gone, and until then `bootstrap` fails.
        bootstrap = ("launchctl", "bootstrap", f"gui/{os.getuid()}", str(self.file))
        for _ in range(BOOTOUT_SECONDS):
            with contextlib.suppress(SetupError):
                return manage(*bootstrap)
            time.sleep(1)
        return manage(*bootstrap)

    def stop(self) -> None:
        manage("launchctl", "bootout", f"gui/{os.getuid()}/{self.label}")
