"""The browsers in manifests/browsers.toml, and which of them this user has."""

import contextlib
import os
import re
import shutil
import sys
import tomllib
from pathlib import Path

import msgspec

from catcron.protocol.browser.tabs import Family
from catcron.setup.installation import bundled
from catcron.system import paths

_PROGRAM_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")


class Browser(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    family: Family
    commands: list[str]
    profiles: list[str]
    hosts: dict[str, list[str]]
    registry: str | None = None
    confined: dict[str, str] = {}
    takes_unpacked: bool = False

    def command(self) -> str | None:
        """What starts it, unless that is a Snap."""
        return next((path for path in self._commands_found() if not _is_snap(path)), None)

    def host_folders(self) -> list[Path]:
        platform = "darwin" if sys.platform == "darwin" else "linux"
        return [_expand(folder) for folder in self.hosts.get(platform, [])]

    def confinements(self) -> list[str]:
        """The sandboxed editions of it that have been used: Snap, Flatpak."""
        return [kind for kind, folder in self.confined.items() if _expand(folder).is_dir()]

    def is_present(self) -> bool:
        # A sandboxed Firefox can reach the host through a desktop portal.
        if self.family == "firefox" and (self.confinements() or self._commands_found()):
            return True
        was_used = any(_expand(folder).is_dir() for folder in self.profiles)
        return was_used or self.command() is not None

    def _commands_found(self) -> list[str]:
        folders = [os.environ[name] for name in _PROGRAM_FOLDERS if name in os.environ]
        commands = (
            command.replace("{programs}", folder)
            for command in self.commands
            for folder in (folders if "{programs}" in command else [""])
        )
        return list(filter(None, map(shutil.which, commands)))


def known_browsers() -> list[Browser]:
    table = tomllib.loads((bundled("manifests") / "browsers.toml").read_text("utf-8"))
    return msgspec.convert(table["browser"], list[Browser])


def _is_snap(command: str) -> bool:
    """A link to `snap`, or a script that starts one, as Ubuntu's `chromium-browser` is."""
    if Path(command).resolve().name == "snap":
        return True
    with contextlib.suppress(OSError), open(command, "rb") as file:
        start = file.read(1 << 14)
        return start.startswith(b"#!") and bool(re.search(rb"/snap/bin/|\bsnap run\b", start))
    return False


def _expand(folder: str) -> Path:
    return Path(os.path.expanduser(folder).replace("{config}", paths.config_root()))
