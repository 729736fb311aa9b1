"""What each system's way of starting a program at login must offer."""

import os
import subprocess
from abc import ABC, abstractmethod
from pathlib import Path

from catcron.setup.installation import SetupError
from catcron.system import paths

MANAGER_SECONDS = 60


class Manager(ABC):
    file: Path

    @abstractmethod
    def definition(self) -> bytes:
        """What belongs in the file."""

    @abstractmethod
    def start(self) -> None:
        """Now, in place of one that is running, and at each login."""

    @abstractmethod
    def stop(self) -> None: ...

    def require_available(self) -> None:  # noqa: B027
        """Raises if this system has no such manager, or none that answers this user."""

    def starts_at_login(self) -> bool:
        return True

    def restart(self) -> None:
        self.start()

    def delete(self) -> None:
        self.file.unlink(missing_ok=True)

    def is_current(self) -> bool:
        return self.file.read_bytes() == self.definition()


def environment() -> dict[str, str]:
    """What decides where the state is. Never a key: the file is no place for one."""
    if os.environ.get("CATCRON_HOME"):
        return {"CATCRON_HOME": paths.home()}
    names = ("XDG_CONFIG_HOME", "XDG_DATA_HOME")
    return {name: os.environ[name] for name in names if os.environ.get(name)}


def manage(*command: str) -> None:
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=MANAGER_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise SetupError(f"`{' '.join(command)}` could not run: {error}") from None
    if done.returncode:
        raise SetupError(f"`{' '.join(command)}` failed: {' '.join(done.stderr.split())}")
