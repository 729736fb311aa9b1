"""Replacing the engine of an older version. `system.upgrades` runs this as a program."""

import contextlib
import re
import sys

from catcron import __version__
from catcron.setup import engine_control, service
from catcron.setup.installation import SetupError
from catcron.system import link


def main() -> None:
    hello = engine_control.ask_if_running("hello")
    if not hello or _numbers(hello["version"]) >= _numbers(__version__):
        return
    _tell(f"Replacing the engine of version {hello['version']} with {__version__}.")
    engine_control.let_runs_finish(hello["pid"], _tell)
    if hello["persistent"] and service.is_installed() and service.manager().is_current():
        # Before the engine is stopped: systemd would end this process too, if its worker began it.
        try:
            service.manager().restart()
            engine_control.stop(hello["pid"])
            service.wait_until_serving()
        except SetupError as error:
            _tell(f"The login service was not restarted: {error}")
    engine_control.stop(hello["pid"])
    link.connect_or_start()


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def _tell(text: str) -> None:
    # A worker's stderr closes with its engine, and a failed write must not stop the handover.
    with contextlib.suppress(OSError):
        print(text, file=sys.stderr)


if __name__ == "__main__":
    main()
