"""`catcron uninstall`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from catcron.cli.output import say, warn
from catcron.cli.service import uninstall as uninstall_service
from catcron.protocol.errors import CatcronError
from catcron.rpc import engine_client
from catcron.rpc.client import Client
from catcron.setup import engine_control, registration, removal, service
from catcron.store.key_marks import named_entries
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
    removal.delete([removal.socket_file()])
    if purge:
        # Before an engine starts to remove the secrets, or it would run tasks that are due.
        _delete(removal.database_files())
        if removal.key_marks():
            _remove_secrets()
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


def _remove_secrets() -> None:
    from catcron.store import vault  # The keyring is costly to import.

    try:
        with engine_client.connected() as engine:
            for secret, method, params in _removals(engine):
                before = removal.key_marks()
                engine.call(method, params)
                if removal.key_marks() != before:
                    say(f"Removed {secret} from the keyring.")
        # Scripts' passwords, which the settings do not name.
        for entry in named_entries():
            vault.remove(entry)
            say(f"Removed “{entry}” from the keyring.")
    except CatcronError as error:
        warn(error)
    if removal.key_marks():
        warn("some keys are still in the keyring: delete its entries for the service “catcron”")


def _removals(engine: Client) -> Iterator[tuple[str, str, dict[str, str]]]:
    """Each secret that may be in the keyring, and the request that deletes it."""
    yield "the key of Anthropic", "key.remove", {}
    for model in engine.call("model.list")["models"]:
        yield f"the key of {model['id']}", "key.remove", {"modelId": model["id"]}
    for channel in engine.call("channel.list"):
        yield f"the address of {channel['name']}", "channel.remove", {"name": channel["name"]}
    for server in engine.call("mcp.list"):
        yield f"the secrets of {server['name']}", "mcp.remove", {"name": server["name"]}
    if engine.call("search.get").get("hasKey"):
        yield "the search service's key", "search.set", {}
