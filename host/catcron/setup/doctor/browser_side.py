"""Whether a browser can find the host and start it."""

import json
import os
import shlex
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from catcron.protocol.browser.tabs import Family
from catcron.protocol.errors import CatcronError, clip
from catcron.setup import extension, registration, windows_registry
from catcron.setup.browsers import known_browsers
from catcron.setup.doctor import Finding
from catcron.setup.host_process import start_host
from catcron.setup.installation import PYTHON_CURE, executable, python_fault
from catcron.setup.registration import Place
from catcron.system import link, paths

# The host gives up on the engine first, and then says why.
PROBE_SECONDS = link.START_SECONDS + 5


def check_browsers() -> Iterator[Finding]:
    if fault := python_fault():
        yield Finding("failure", "Python", fault, PYTHON_CURE)
    places = registration.places_in_use()
    if not places:
        cure = "Install Chromium or Firefox, then run `catcron install`."
        yield Finding("warning", "browsers", "none was found", cure)
    yield from map(_check_manifest, places)
    for browser in known_browsers():
        for kind in browser.confinements():
            cure = "Use an edition from your distribution's packages or from its maker."
            if browser.family == "firefox":
                cure += " Or grant it the WebExtensions desktop portal, where your system has one."
            message = f"its {kind} edition is sandboxed, and cannot start the host by itself"
            yield Finding("warning", browser.name, message, cure)
    for family in get_args(Family):
        if extension.folder(family).exists() and extension.stale_files(family):
            yield Finding(
                "failure",
                "extension",
                f"{extension.folder(family)} differs from this release",
                "Run `catcron install`, then reload the extension in the browser.",
            )


def check_host() -> Finding:
    host = executable("catcron-host")
    with tempfile.TemporaryFile() as stderr:
        try:
            # A browser that was started from a desktop may have no PATH.
            with start_host({**os.environ, "PATH": ""}, stderr) as running:
                watchdog = threading.Timer(PROBE_SECONDS, running.process.kill)
                watchdog.start()
                try:
                    running.client.call("hello")
                finally:
                    watchdog.cancel()
        except (OSError, CatcronError) as error:
            stderr.seek(0)
            said = stderr.read().decode(errors="replace").strip().rpartition("\n")[2]
            cure = (
                f"Check that {paths.home()} is a folder that you can write to, and read "
                "`catcron logs`. If a module is missing, install catcron again."
            )
            return Finding("failure", "host", f"{host} does not answer: {said or error}", cure)
    return Finding("ok", "host", f"{host} answers")


def _check_manifest(place: Place) -> Finding:
    folder = place.user_data_dir
    option = f" --user-data-dir {shlex.quote(str(folder))}" if folder else ""
    cure = f"Run `catcron install{option}`."
    if place.registry_key and (named := registration.registered_file(place)) != place.file:
        key = windows_registry.shown(place.registry_key)
        message = f"{key} names {named}, and not {place.file}" if named else f"{key} is missing"
        return Finding("failure", place.browser, message, cure)
    if fault := _manifest_fault(place):
        return Finding("failure", place.browser, f"{place.file} {fault}", cure)
    return Finding("ok", place.browser, str(place.file))


def _manifest_fault(place: Place) -> str | None:
    try:
        found = json.loads(place.file.read_bytes())
    except FileNotFoundError:
        return "is missing"
    except OSError as error:
        return f"cannot be read: {error.strerror}"
    except ValueError as error:
        return f"is not valid JSON: {error}"
    host = found.get("path") if isinstance(found, dict) else None
    if not isinstance(host, str) or not os.path.isabs(host):
        return "has no absolute `path`"
    wanted = json.loads(registration.manifest_text(place.family))
    for field in ("name", "type", "allowed_origins", "allowed_extensions"):
        if found.get(field) != wanted.get(field):
            return f"has the wrong `{field}`: {clip(json.dumps(found.get(field)))}"
    return _host_fault(Path(host))


def _host_fault(host: Path) -> str | None:
    if not os.path.isfile(host):
        return f"names {host}, which does not exist"
    if not os.access(host, os.X_OK):
        return f"names {host}, which is not executable"
    if not host.samefile(executable("catcron-host")):
        return f"names {host}, which belongs to another installation"
    return None
