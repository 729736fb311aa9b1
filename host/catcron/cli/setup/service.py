"""`catcron service`."""

import typer

from catcron.cli.arguments import group
from catcron.cli.output import AsJson, print_json, say, warn
from catcron.setup import service

app = group("service", "Start the engine at each login.")


@app.command()
def install() -> None:
    """Start the engine now and at each login. It needs no administrator."""
    by_hand = None if service.is_installed() else service.serving_pid()
    say(f"Wrote {service.install()}")
    pid = service.wait_until_serving()
    if pid == by_hand:
        say(f"The service will take over when your own `catcron serve` (pid {pid}) ends.")
    else:
        say("The login service is running.")
    say("It has none of your shell's variables, so keep keys in the keyring: `catcron key set`.")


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
    is_running = is_installed and service.serving_pid() is not None
    if as_json:
        print_json({"installed": is_installed, "running": is_running, "file": str(file)})
    elif is_running:
        say(f"The service is running: {file}")
    else:
        state = "installed but not running" if is_installed else "not installed"
        say(f"The service is {state}. `catcron service install` starts it.")
    raise typer.Exit(0 if is_running else 1)
