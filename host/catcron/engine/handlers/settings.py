"""Reading and changing the settings file."""

from typing import Any

from catcron.protocol.settings import Settings
from catcron.protocol.structs import Data, Params
from catcron.store.settings import SettingsFile


class Changes(Params):
    # By the file's own top-level keys. Null restores a default.
    changes: dict[str, Any]


class SettingsState(Data):
    path: str
    settings: Settings
    # The file's mistake. Meanwhile `settings` are its last good contents.
    error: str | None = None


def get(file: SettingsFile) -> SettingsState:
    return SettingsState(str(file.path), file.current(), file.mistake())


def change(params: Changes, file: SettingsFile) -> SettingsState:
    file.change({(key,): value for key, value in params.changes.items()})
    return get(file)
