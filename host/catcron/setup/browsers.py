"""The browsers in manifests/browsers.toml, and which of them this user has."""

import os
import shutil
import sys
import tomllib
from pathlib import Path

import msgspec

from catcron.protocol.browser import Family
from catcron.setup.installation import bundled
from catcron.system import paths


class Browser(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    family: Family
    commands: list[str]
    profiles: list[str]
    hosts: dict[str, list[str]]
    confined: dict[str, str] = {}
    takes_unpacked: bool = False

    def command(self) -> str | None:
        """What starts it, unless that is a Snap."""
        found = filter(None, map(shutil.which, self.commands))
        return next((path for path in found if Path(path).resolve().name != "snap"), None)

    def host_folders(self) -> list[Path]:
        platform = "darwin" if sys.platform == "darwin" else "linux"
        return [_expand(folder) for folder in self.hosts.get(platform, [])]

    def confinements(self) -> list[str]:
        """The sandboxed editions of it that have been used: Snap, Flatpak."""
        return [kind for kind, folder in self.confined.items() if _expand(folder).is_dir()]

    def is_present(self) -> bool:
        was_used = any(_expand(folder).is_dir() for folder in self.profiles)
        return bool(self.host_folders()) and (was_used or self.command() is not None)


def known_browsers() -> list[Browser]:
    table = tomllib.loads((bundled("manifests") / "browsers.toml").read_text("utf-8"))
    return msgspec.convert(table["browser"], list[Browser])


def _expand(folder: str) -> Path:
    return Path(os.path.expanduser(folder).replace("{config}", paths.config_root()))
