"""The login service on Linux: a systemd user unit."""

import re
from pathlib import Path
from string import Template

from catcron.setup.installation import SetupError, bundled, executable
from catcron.setup.service.base import Manager, environment, manage
from catcron.system import paths


class Systemd(Manager):
    unit = "catcron.service"

    def __init__(self) -> None:
        self.file = Path(paths.config_root(), "systemd", "user", self.unit)

    def definition(self) -> bytes:
        command = str(executable("catcron"))
        if re.search(r"[\x00-\x1f\x7f\"'\\]", command):
            raise SetupError(f"systemd cannot run {command}: its path has a quote or backslash")
        variables = (f"{name}={value}" for name, value in environment().items())
        template = Template((bundled("manifests") / self.unit).read_text("utf-8"))
        return template.substitute(
            command=_quote(command), environment=" ".join(map(_quote, variables))
        ).encode()

    def require_available(self) -> None:
        manage("systemctl", "--user", "show", "--property=Version")

    def starts_at_login(self) -> bool:
        return self._link().is_symlink()

    def start(self) -> None:
        manage("systemctl", "--user", "daemon-reload")
        manage("systemctl", "--user", "enable", self.unit)
        self.restart()

    def restart(self) -> None:
        manage("systemctl", "--user", "restart", self.unit)

    def stop(self) -> None:
        manage("systemctl", "--user", "disable", "--now", self.unit)

    def delete(self) -> None:
        # `disable` removes this link, but only if it could reach the manager.
        self._link().unlink(missing_ok=True)
        super().delete()

    def _link(self) -> Path:
        return self.file.parent / "default.target.wants" / self.unit


def _quote(word: str) -> str:
    """One word of a unit file, as systemd.syntax(7) has it."""
    escaped = re.sub(r"[\x00-\x1f\x7f\"\\]", lambda found: f"\\x{ord(found[0]):02x}", word)
    return f'"{escaped.replace("%", "%%")}"'
