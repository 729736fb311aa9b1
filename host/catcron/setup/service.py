"""The login service that keeps the engine up: a systemd user unit, or a launchd agent."""

import contextlib
import os
import plistlib
import re
import subprocess
import sys
import time
from pathlib import Path
from string import Template

from catcron.setup.installation import SetupError, bundled, executable
from catcron.system import paths
from catcron.system.files import write_atomically

MANAGER_SECONDS = 60
BOOTOUT_SECONDS = 15


class Systemd:
    unit = "catcron.service"

    @property
    def file(self) -> Path:
        return Path(paths.config_root(), "systemd", "user", self.unit)

    def definition(self) -> bytes:
        command = str(executable("catcron"))
        if re.search(r"[\x00-\x1f\x7f\"'\\]", command):
            raise SetupError(f"systemd cannot run {command}: its path has a quote or backslash")
        variables = (f"{name}={value}" for name, value in _environment().items())
        template = Template((bundled("manifests") / self.unit).read_text("utf-8"))
        return template.substitute(
            command=_quote(command), environment=" ".join(map(_quote, variables))
        ).encode()

    def start(self) -> None:
        _manage("systemctl", "--user", "daemon-reload")
        _manage("systemctl", "--user", "enable", self.unit)
        self.restart()

    def restart(self) -> None:
        _manage("systemctl", "--user", "restart", self.unit)

    def stop(self) -> None:
        _manage("systemctl", "--user", "disable", "--now", self.unit)

    def delete(self) -> None:
        # `disable` removes this link, but only if it could reach the manager.
        (self.file.parent / "default.target.wants" / self.unit).unlink(missing_ok=True)
        self.file.unlink(missing_ok=True)


class Launchd:
    label = "catcron.engine"

    @property
    def file(self) -> Path:
        return Path.home() / "Library" / "LaunchAgents" / f"{self.label}.plist"

    def definition(self) -> bytes:
        return plistlib.dumps(
            {
                "Label": self.label,
                "ProgramArguments": [str(executable("catcron")), "serve"],
                "EnvironmentVariables": _environment(),
                "RunAtLoad": True,
                "KeepAlive": {"SuccessfulExit": False},
            }
        )

    def start(self) -> None:
        with contextlib.suppress(SetupError):  # It may not be loaded.
            self.stop()
        # `bootout` returns before the job has gone, and until then `bootstrap` fails.
        bootstrap = ("launchctl", "bootstrap", f"gui/{os.getuid()}", str(self.file))
        for _ in range(BOOTOUT_SECONDS):
            with contextlib.suppress(SetupError):
                return _manage(*bootstrap)
            time.sleep(1)
        return _manage(*bootstrap)

    restart = start

    def stop(self) -> None:
        _manage("launchctl", "bootout", f"gui/{os.getuid()}/{self.label}")

    def delete(self) -> None:
        self.file.unlink(missing_ok=True)


def manager() -> Systemd | Launchd:
    return Launchd() if sys.platform == "darwin" else Systemd()


def is_installed() -> bool:
    return manager().file.exists()


def install() -> Path:
    service, is_new = manager(), not is_installed()
    write_atomically(service.file, service.definition())
    try:
        service.start()
    except SetupError as error:
        if is_new:
            service.delete()
        raise SetupError(
            f"{error}. Without a service manager, start `catcron serve` at login some other way."
        ) from None
    return service.file


def uninstall() -> str | None:
    """Remove it. If the manager could not stop it first, the result says why."""
    try:
        manager().stop()
    except SetupError as error:
        return str(error)
    finally:
        manager().delete()
    return None


def _environment() -> dict[str, str]:
    """What decides where the state is. Never a key: the file is no place for one."""
    if os.environ.get("CATCRON_HOME"):
        return {"CATCRON_HOME": paths.home()}
    names = ("XDG_CONFIG_HOME", "XDG_DATA_HOME")
    return {name: os.environ[name] for name in names if os.environ.get(name)}


def _quote(word: str) -> str:
    """One word of a unit file, as systemd.syntax(7) has it."""
    escaped = re.sub(r"[\x00-\x1f\x7f\"\\]", lambda found: f"\\x{ord(found[0]):02x}", word)
    return f'"{escaped.replace("%", "%%")}"'


def _manage(*command: str) -> None:
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=MANAGER_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise SetupError(f"`{' '.join(command)}` could not run: {error}") from None
    if done.returncode:
        raise SetupError(f"`{' '.join(command)}` failed: {' '.join(done.stderr.split())}")
