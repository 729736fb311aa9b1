"""`catcron uninstall`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from catcron.cli.output import say, warn
from catcron.cli.service import uninstall as uninstall_service
from catcron.protocol.errors import CatcronError
from catcron.rpc import engine_client
from catcron.setup import engine_control, registration, removal, service
from catcron.system import paths

app = typer.Typer()


@app.command()
def uninstall(
    purge: Annotated[
        bool, typer.Option("--purge", help="Also delete tasks, scripts, files, settings and keys.")
    ] = False,
) -> None:
    """Remove all that was installed. The data stays unless --purge is given."""
    # First, so that no browser can start another engine.
    for removed in registration.unregister():
        say(f"Removed {removed}")
    _delete(removal.browser_files())
    if service.is_installed():
        uninstall_service()
    engine_control.stop()
    if purge:
        # Before an engine starts for the keys: it must run no task, nor refuse a damaged file.
        _delete(removal.database_files())
        if removal.key_marks():
            _remove_keys()
            engine_control.stop()
            removal.delete(removal.database_files())
        _delete(removal.data_files())
    elif Path(paths.database_file()).exists():
        say(f"Your tasks, scripts and files stay in {paths.home()}")
    environment = removal.own_environment()
    _delete(environment)
    removal.prune_empty_folders()
    say("Remove the extension on each browser's own extensions page.")
    if not environment:
        say("Remove the catcron package with the tool that installed it, such as uv or pip.")


def _delete(targets: Iterable[Path]) -> None:
    for target in removal.delete(targets):
        say(f"Removed {target}")


def _remove_keys() -> None:
    try:
        with engine_client.connected() as engine:
            models = [{"modelId": model["id"]} for model in engine.call("model.list")["models"]]
            for model in ({}, *models):
                if engine.call("key.remove", model):
                    say(f"Removed the key of {model.get('modelId', 'Anthropic')} from the keyring.")
    except CatcronError as error:
        warn(error)
    if removal.key_marks():
        warn("some keys are still in the keyring: delete its entries for the service “catcron”")
