"""The login service that keeps the engine up."""

import sys
from pathlib import Path

from catcron.setup.installation import SetupError
from catcron.setup.service.base import Manager
from catcron.system.files import write_atomically

if sys.platform == "win32":
    from catcron.setup.service.run_key import RunKey as Native
elif sys.platform == "darwin":
    from catcron.setup.service.launchd import Launchd as Native
else:
    from catcron.setup.service.systemd import Systemd as Native


def manager() -> Manager:
    return Native()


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
