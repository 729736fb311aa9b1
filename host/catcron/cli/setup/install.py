"""`catcron install`."""

import os
from pathlib import Path
from typing import get_args

from catcron.cli.arguments import flag, option
from catcron.cli.output import note, say, warn
from catcron.cli.setup.service import install as install_service
from catcron.protocol.browser.tabs import Family
from catcron.setup import engine_control, extension, registration, service
from catcron.setup.browsers import known_browsers
from catcron.setup.installation import PYTHON_CURE, SetupError, python_fault
from catcron.system import link, paths

_STEPS: dict[Family, list[str]] = {
    "chromium": [
        "In Chromium and its kin:",
        "  1. Open chrome://extensions and switch on Developer mode.",
        "  2. Choose “Load unpacked” and pick {folder}",
        "  3. Open catcron's Details and switch on “Allow user scripts”.",
    ],
    "firefox": [
        "In Firefox:",
        "  1. Open about:debugging#/runtime/this-firefox.",
        "  2. Choose “Load Temporary Add-on” and pick {manifest}",
        "  3. On the set-up page that opens, allow user scripts.",
        "  A temporary add-on lasts until Firefox closes; docs/install.md says how to keep it.",
    ],
}


def install(
    user_data_dir: Path | None = option(
        "DIR", "Only this Chromium profile folder.", file_okay=False
    ),
    extension_id: list[str] | None = option("ID", "Also admit a store's build of the extension."),
    no_service: bool = flag("--no-service", "Do not set up the login service."),
) -> None:
    """Register with each browser found, and set up the login service. Run it after an upgrade."""
    if fault := python_fault():
        raise SetupError(f"{fault}. {PYTHON_CURE}")
    for typed in extension_id or []:
        registration.allow_extension(typed)
    if user_data_dir:
        places = registration.profile_places(Path(os.path.abspath(user_data_dir)))
    else:
        places = registration.places_in_use()
        _warn_of_confined_browsers()
    for place in places:
        registration.register(place)
        say(f"{place.browser}: wrote {place.file}")
    if not places:
        warn("no browser was found. Install one and run this again, or give --user-data-dir.")
    _stop_other_engine()
    try:
        _start_service(may_set_up=not no_service)
    except SetupError as error:
        warn(error)
    if Path(paths.database_file()).exists():
        os.close(link.connect_or_start())  # Its tasks may be due before a browser opens.
    for family in get_args(Family):
        if any(place.family == family for place in places) or extension.folder(family).exists():
            _show_steps(family)


def _warn_of_confined_browsers() -> None:
    for browser in known_browsers():
        for kind in browser.confinements():
            warn(f"{browser.name} as a {kind} is sandboxed; see `catcron doctor`")


def _stop_other_engine() -> None:
    hello = engine_control.ask_if_running("hello")
    if hello and not engine_control.is_this_build(hello):
        engine_control.let_runs_finish(hello["pid"], note)
        engine_control.stop(hello["pid"])
        say(f"Stopped the engine of another installation (version {hello['version']}).")


def _start_service(may_set_up: bool) -> None:
    if not service.is_installed():
        if may_set_up:
            install_service()
        else:
            say(f"No login service was set up, so {service.NO_SERVICE}.")
    elif not service.manager().is_current():
        # It may be serving another CATCRON_HOME, whose tasks would stop.
        warn("the login service is another installation's. `catcron service install` replaces it")
    elif service.serving_pid() is None:
        service.manager().restart()
        service.wait_until_serving()
        say("Restarted the login service.")


def _show_steps(family: Family) -> None:
    has_changed = extension.folder(family).exists() and extension.stale_files(family)
    folder = extension.unpack(family)
    say()
    for step in _STEPS[family]:
        say(step.format(folder=folder, manifest=folder / "manifest.json"))
    if has_changed:
        say("  The extension has changed: if it is already loaded, reload it there.")
