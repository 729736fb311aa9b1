"""`catcron service`."""

import time

import typer

from catcron.cli.output import AsJson, print_json, say, warn
from catcron.setup import engine_control, service
from catcron.setup.installation import SetupError
from catcron.system import link

app = typer.Typer(
    name="service", help="Keep the engine up with the browser closed.", no_args_is_help=True
)


@app.command()
def install() -> None:
    """Start the engine now and at each login. It needs no administrator."""
    by_hand = None if service.is_installed() else _serving_pid()
    say(f"Wrote {service.install()}")
    deadline = time.monotonic() + engine_control.RUN_GRACE_SECONDS + link.START_SECONDS
    while (pid := _serving_pid()) is None:
        if time.monotonic() > deadline:
            raise SetupError("the service was installed but has not started; see `catcron logs`")
        time.sleep(0.1)
    if pid == by_hand:
        say(f"The service will take over when your own `catcron serve` (pid {pid}) ends.")
    else:
        say("The service is running.")


@app.command()
def uninstall() -> None:
    """Stop the service and remove it."""
    if not service.is_installed():
        return say("The service is not installed.")
    if trouble := service.uninstall():
        warn(trouble)
    return say(f"Removed {service.manager().file}")


@app.command()
def status(as_json: AsJson = False) -> None:
    """Say whether the service is installed and running. Exits 1 unless it is both."""
    is_installed, file = service.is_installed(), service.manager().file
    is_running = is_installed and _serving_pid() is not None
    if as_json:
        print_json({"installed": is_installed, "running": is_running, "file": str(file)})
    elif is_running:
        say(f"The service is running: {file}")
    else:
        state = "installed but not running" if is_installed else "not installed"
        say(f"The service is {state}. `catcron service install` starts it.")
    raise typer.Exit(0 if is_running else 1)


def _serving_pid() -> int | None:
    hello = engine_control.ask_if_running("hello")
    return hello["pid"] if hello and hello.get("persistent") else None
