"""`catcron uninstall`."""

from collections.abc import Iterable
from pathlib import Path

from catcron.cli.arguments import flag
from catcron.cli.output import say, warn
from catcron.cli.setup.service import uninstall as uninstall_service
from catcron.protocol.errors import CatcronError
from catcron.setup import engine_control, registration, removal, service
from catcron.store.key_marks import is_marked, mark_files, named_entries
from catcron.store.settings import SettingsFile
from catcron.system import paths


def uninstall(
    purge: bool = flag("--purge", "Also delete tasks, scripts, files, settings and keys."),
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
        if mark_files():
            _remove_secrets()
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
    # The keyring is costly to import.
    from catcron.secrets_table import secrets_of
    from catcron.store import vault

    try:
        for row in secrets_of(SettingsFile(Path(paths.settings_file()), None).current()):
            if [vault.remove(entry) for entry in row.entries if is_marked(entry)]:
                say(f"Removed {row.title} from the keyring.")
        # Scripts' passwords, and whatever else the settings do not name.
        for entry in named_entries():
            vault.remove(entry)
            say(f"Removed “{entry}” from the keyring.")
    except CatcronError as error:
        warn(error)
    if mark_files():
        warn("some keys are still in the keyring: delete its entries for the service “catcron”")
