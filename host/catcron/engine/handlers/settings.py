"""Reading and changing the settings file."""

from typing import Any

from catcron.engine.call import Call, Nothing
from catcron.protocol.messages import Params


class Changes(Params):
    # By the file's own top-level keys. Null restores a default.
    changes: dict[str, Any]


def get(call: Call, params: Nothing) -> object:
    file = call.engine.settings
    mistake = {"error": error} if (error := file.mistake()) else {}
    return {"path": str(file.path), "settings": file.current(), **mistake}


def change(call: Call, params: Changes) -> object:
    call.engine.settings.change({(key,): value for key, value in params.changes.items()})
    return get(call, Nothing())
