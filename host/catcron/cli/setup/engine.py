"""`catcron serve` and `catcron stop`."""

import os

from catcron.cli.arguments import flag
from catcron.cli.output import note, say
from catcron.setup import engine_control, registration, service
from catcron.system import paths, upgrades


def serve() -> None:
    """Run the engine in the foreground, as the login service does.

    It takes over from one that a browser or a command started, after up to 60 s for runs in
    progress, and refuses if another `serve` is running.
    """
    from catcron.engine.server import run_engine  # Costly, and no other command needs it.

    while True:
        lock = engine_control.take_over(note)
        log = paths.log_file()
        note(f"Serving as pid {os.getpid()} until Ctrl-C or `catcron stop`. Log: {log}")
        ending = run_engine(persistent=True)
        if ending == "stopped":
            return
        os.close(lock)
        if ending == "upgraded":
            note("catcron was upgraded. Starting again.")
            upgrades.serve_again()
        note(f"Files were removed from {paths.home()}. Starting again.")


def stop(
    for_upgrade: bool = flag(
        "--for-upgrade", "Also keep browsers from starting it, until `install`."
    ),
) -> None:
    """Stop the engine. Runs in progress end as errors.

    An attached browser starts a new one at once, unless you give --for-upgrade.
    """
    if for_upgrade:
        # Windows cannot replace the files of a program that is running.
        registration.unregister()
        engine_control.stop()
        say("catcron is stopped, and no browser can start it. Upgrade, then run `catcron install`.")
        return
    if not engine_control.stop():
        say("The engine is not running.")
        return
    say("Stopped the engine. No task runs until a browser or a command starts a new one.")
    if service.is_installed():
        say("The login service starts it again at the next login, or on `catcron service install`.")
