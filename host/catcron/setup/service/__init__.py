"""The login service that keeps the engine up."""

import sys
import time
from pathlib import Path

from catcron.protocol.status import RUN_GRACE_SECONDS
from catcron.setup import engine_control
from catcron.setup.installation import SetupError
from catcron.setup.service.base import Manager
from catcron.system import link
from catcron.system.files import write_atomically

if sys.platform == "win32":
    from catcron.setup.service.run_key import RunKey as Native
elif sys.platform == "darwin":
    from catcron.setup.service.launchd import Launchd as Native
else:
    from catcron.setup.service.systemd import Systemd as Native

NO_SERVICE = "after a reboot no task runs until a browser or a command starts the engine"
BY_HAND = "Have the system start `catcron serve` some other way, such as by cron's @reboot."


def manager() -> Manager:
    return Native()


def is_installed() -> bool:
    return manager().file.exists()


def why_unavailable() -> str | None:
    try:
        manager().require_available()
    except SetupError as error:
        return f"this system has no service manager that catcron can use ({error})"
    return None


def install() -> Path:
    if reason := why_unavailable():
        raise SetupError(f"{reason}, so {NO_SERVICE}. {BY_HAND}")
    service, is_new = manager(), not is_installed()
    write_atomically(service.file, service.definition())
    try:
        service.start()
    except SetupError as error:
        if is_new:
            service.delete()
        raise SetupError(f"{error}. Without the service, {NO_SERVICE}. {BY_HAND}") from None
    return service.file


def serving_pid() -> int | None:
    """Of the `catcron serve` that is the engine now, whoever started it."""
    hello = engine_control.ask_if_running("hello")
    return hello["pid"] if hello and hello["persistent"] else None


def wait_until_serving() -> int:
    deadline = time.monotonic() + RUN_GRACE_SECONDS + link.START_SECONDS
    while (pid := serving_pid()) is None:
        if time.monotonic() > deadline:
            raise SetupError("the service is installed but has not started; see `catcron logs`")
        time.sleep(0.1)
    return pid


def uninstall() -> str | None:
    """Remove it. If the manager could not stop it first, the result says why."""
    try:
        manager().stop()
    except SetupError as error:
        return str(error)
    finally:
        manager().delete()
    return None
