"""The manifests that tell browsers where `catcron-host` is."""

import json
from pathlib import Path
from string import Template
from typing import NamedTuple

import msgspec

from catcron.protocol.browser import Family
from catcron.setup.browsers import Browser, known_browsers
from catcron.setup.extension import extension_id
from catcron.setup.installation import SetupError, bundled, executable
from catcron.system import paths
from catcron.system.files import write_atomically

MANIFEST_NAME = "catcron.host.json"


class Place(NamedTuple):
    """Where one browser looks for the manifest."""

    browser: str
    family: Family
    file: Path
    user_data_dir: Path | None = None


def manifest_text(family: Family) -> str:
    template = Template((bundled("manifests") / f"host-{family}.json").read_text("utf-8"))
    host = json.dumps(str(executable("catcron-host")), ensure_ascii=False)[1:-1]
    return template.substitute(host=host, extension=extension_id(family))


def register(place: Place) -> None:
    write_atomically(place.file, manifest_text(place.family).encode())
    if place.user_data_dir:
        folders = sorted({*_remembered_profiles(), str(place.user_data_dir)})
        paths.make_home()
        write_atomically(profiles_file(), msgspec.json.encode(folders))


def profile_place(user_data_dir: Path) -> Place:
    file = user_data_dir / "NativeMessagingHosts" / MANIFEST_NAME
    return Place("Chromium profile", "chromium", file, user_data_dir)


def places_in_use() -> list[Place]:
    present = [browser for browser in known_browsers() if browser.is_present()]
    return _places(present)


def every_place() -> list[Place]:
    return _places(known_browsers())


def profiles_file() -> Path:
    """Lists each --user-data-dir, which nothing else could find again."""
    return Path(paths.home(), "catcron-profiles.json")


def _places(browsers: list[Browser]) -> list[Place]:
    standard = [
        Place(browser.name, browser.family, folder / MANIFEST_NAME)
        for browser in browsers
        for folder in browser.host_folders()
    ]
    profiles = map(Path, _remembered_profiles())
    return standard + [profile_place(folder) for folder in profiles if folder.is_dir()]


def _remembered_profiles() -> list[str]:
    try:
        return msgspec.json.decode(profiles_file().read_bytes(), type=list[str])
    except (FileNotFoundError, NotADirectoryError):
        return []
    except msgspec.DecodeError as error:
        raise SetupError(f"{profiles_file()} is damaged ({error}); delete it") from None
