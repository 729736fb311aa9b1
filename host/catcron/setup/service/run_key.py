"""The login service on Windows: a script in the user's Run key, which needs no administrator."""

import os
import subprocess
import sys
import time
from pathlib import Path
from string import Template

from catcron.setup import engine_control, windows_registry
from catcron.setup.installation import SetupError, bundled, executable
from catcron.setup.service.base import Manager, environment
from catcron.system import paths
from catcron.system.windows import processes

assert sys.platform == "win32"


KEY = r"Microsoft\Windows\CurrentVersion\Run"
NAME = "catcron"
MAX_COMMAND_CHARACTERS = 260
RESTART_SECONDS = 5
# It gives up after this many engines in a row that each failed within a minute.
QUICK_FAILURES = 5


class RunKey(Manager):
    script = "catcron-service.pyw"

    def __init__(self) -> None:
        self.file = Path(paths.config_root(), "catcron", self.script)

    def definition(self) -> bytes:
        template = Template((bundled("manifests") / self.script).read_text("utf-8"))
        return template.substitute(environment=ascii(environment())).encode()

    def start(self) -> None:
        line = subprocess.list2cmdline(self._command())
        if len(line) > MAX_COMMAND_CHARACTERS:
            raise SetupError(f"at login Windows runs no command of over 260 characters: {line}")
        self.stop()
        windows_registry.write(KEY, line, NAME)
        processes.start_apart(self._command(), cwd=os.environ["SYSTEMROOT"])

    def stop(self) -> None:
        hello = engine_control.ask_if_running("hello")
        if hello and hello.get("persistent"):
            engine_control.stop()

    def delete(self) -> None:
        windows_registry.delete(KEY, NAME)
        super().delete()

    def is_current(self) -> bool:
        line = subprocess.list2cmdline(self._command())
        return windows_registry.read(KEY, NAME) == line and super().is_current()

    def _command(self) -> list[str]:
        """pythonw opens no console window."""
        return [str(Path(sys.executable).with_name("pythonw.exe")), "-P", str(self.file)]


def keep_serving(variables: dict[str, str]) -> None:
    """Start the engine again after a crash, as systemd and launchd do, but not after a stop."""
    os.environ.update(variables)
    failures = 0
    while failures < QUICK_FAILURES and RunKey().file.exists():
        started = time.monotonic()
        if processes.start_apart([str(executable("catcron")), "serve"]).wait() == 0:
            return
        failures = failures + 1 if time.monotonic() - started < 60 else 1
        time.sleep(RESTART_SECONDS)
