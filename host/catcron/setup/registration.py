"""The manifests that tell browsers where `catcron-host` is."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from string import Template
from typing import NamedTuple

import msgspec

from catcron.protocol.browser.tabs import Family
from catcron.protocol.errors import clip
from catcron.setup import windows_registry
from catcron.setup.browsers import Browser, known_browsers
from catcron.setup.extension import extension_id
from catcron.setup.installation import SetupError, bundled, executable
from catcron.system import paths
from catcron.system.files import write_atomically

HOST_NAME = "catcron.host"
MANIFEST_NAME = f"{HOST_NAME}.json"


class Place(NamedTuple):
    """Where one browser looks for the manifest."""

    browser: str
    family: Family
    file: Path
    user_data_dir: Path | None = None
    # On Windows a browser looks here, and finds the file's path.
    registry_key: str | None = None


def manifest_text(family: Family) -> str:
    template = Template((bundled("manifests") / f"host-{family}.json").read_text("utf-8"))
    host = json.dumps(str(executable("catcron-host")), ensure_ascii=False)[1:-1]
    manifest = json.loads(template.substitute(host=host, extension=extension_id(family)))
    if family == "chromium":
        others = _remembered(extension_ids_file())
        manifest["allowed_origins"] += [f"chrome-extension://{other}/" for other in others]
    return json.dumps(manifest, ensure_ascii=False, indent=2) + "\n"


def allow_extension(typed: str) -> None:
    """Manifests written from now on also admit a build to which a store gave its own id."""
    found = re.fullmatch(r"(?:chrome-extension://)?([a-p]{32})/?", typed.strip().lower())
    if not found:
        raise SetupError(
            f"“{clip(typed)}” is not an extension's id: chrome://extensions shows one as 32 "
            "letters from a to p. Firefox needs none."
        )
    if found[1] != extension_id("chromium"):
        _remember(extension_ids_file(), found[1])


def register(place: Place) -> None:
    write_atomically(place.file, manifest_text(place.family).encode())
    if sys.platform == "win32" and place.registry_key:
        windows_registry.write(place.registry_key, str(place.file))
    if place.user_data_dir:
        _remember(profiles_file(), str(place.user_data_dir))


def unregister() -> list[str]:
    """Keep every browser from starting the host. Returns what was removed."""
    removed = []
    for place in _places(known_browsers()):
        if sys.platform == "win32" and place.registry_key and registered_file(place):
            windows_registry.delete(place.registry_key)
            removed.append(windows_registry.shown(place.registry_key))
        if place.file.is_symlink() or place.file.is_file():
            place.file.unlink()
            removed.append(str(place.file))
    return removed


def registered_file(place: Place) -> Path | None:
    """The manifest that the browser would open."""
    if sys.platform == "win32" and place.registry_key:
        named = windows_registry.read(place.registry_key)
        return Path(named) if named else None
    return place.file


@contextmanager
def lent(user_data_dir: Path) -> Iterator[None]:
    """Register a throwaway profile, and leave the registry of Windows as it was."""
    before = {place: registered_file(place) for place in profile_places(user_data_dir)}
    try:
        for place in before:
            register(place)
        yield
    finally:
        for place, file in before.items():
            if sys.platform == "win32" and place.registry_key:
                windows_registry.delete(place.registry_key)
                if file:
                    windows_registry.write(place.registry_key, str(file))


def profile_places(user_data_dir: Path) -> list[Place]:
    if sys.platform == "win32":  # Which looks up no host by profile.
        kin = [browser for browser in known_browsers() if browser.family == "chromium"]
        return [place._replace(user_data_dir=user_data_dir) for place in _standard_places(kin)]
    file = user_data_dir / "NativeMessagingHosts" / MANIFEST_NAME
    return [Place("Chromium profile", "chromium", file, user_data_dir)]


def places_in_use() -> list[Place]:
    present = [browser for browser in known_browsers() if browser.is_present()]
    return _places(present)


def profiles_file() -> Path:
    """Lists each --user-data-dir, which nothing else could find again."""
    return Path(paths.home(), "catcron-profiles.json")


def extension_ids_file() -> Path:
    """Lists each --extension-id, so that an upgrade keeps it."""
    return Path(paths.home(), "catcron-extension-ids.json")


def _places(browsers: list[Browser]) -> list[Place]:
    places = _standard_places(browsers)
    for folder in filter(Path.is_dir, map(Path, _remembered(profiles_file()))):
        keys = {place.registry_key for place in places} - {None}
        places += [place for place in profile_places(folder) if place.registry_key not in keys]
    return places


def _standard_places(browsers: list[Browser]) -> list[Place]:
    if sys.platform == "win32":
        return [
            Place(
                browser.name,
                browser.family,
                Path(paths.home(), f"catcron-host-{browser.family}.json"),
                registry_key=rf"{browser.registry}\NativeMessagingHosts\{HOST_NAME}",
            )
            for browser in browsers
            if browser.registry
        ]
    return [
        Place(browser.name, browser.family, folder / MANIFEST_NAME)
        for browser in browsers
        for folder in browser.host_folders()
    ]


def _remember(file: Path, item: str) -> None:
    items = sorted({*_remembered(file), item})
    paths.make_home()
    write_atomically(file, msgspec.json.encode(items))


def _remembered(file: Path) -> list[str]:
    try:
        return msgspec.json.decode(file.read_bytes(), type=list[str])
    except (FileNotFoundError, NotADirectoryError):
        return []
    except msgspec.DecodeError as error:
        raise SetupError(f"{file} is damaged ({error}); delete it") from None
