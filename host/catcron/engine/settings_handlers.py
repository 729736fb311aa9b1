"""Reading and changing the settings file."""

from typing import Any

import msgspec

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
    settings = file.current()
    channels = {name: channel.masked() for name, channel in settings.channels.items()}
    servers = {name: server.masked() for name, server in settings.mcp.items()}
    shown = msgspec.structs.replace(settings, mcp=servers, channels=channels)
    return SettingsState(str(file.path), shown, file.mistake())


def change(params: Changes, file: SettingsFile) -> SettingsState:
    # What comes back as it was shown is no change, though its secrets were masked.
    shown = msgspec.to_builtins(get(file).settings)
    changes = {k: new for k, new in params.changes.items() if (k, new) not in shown.items()}
    if isinstance(servers := changes.get("mcp"), dict):
        written = file.written().get("mcp", {})
        servers |= {
            name: written[name] for name in written if servers.get(name) == shown["mcp"][name]
        }
    file.change({(k,): new for k, new in changes.items()})
    return get(file)
