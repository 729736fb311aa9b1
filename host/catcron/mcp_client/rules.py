"""Which of a server's variables are secret, and who may set the command that it runs."""

import re

from catcron.protocol.errors import CatcronError
from catcron.protocol.settings import Settings

_SECRET_WORDS = re.compile("key|token|secret|pass|auth|credential|cookie", re.IGNORECASE)


def looks_secret(variable: str) -> bool:
    return _SECRET_WORDS.search(variable) is not None


def refuse_new_programs(before: Settings, after: Settings) -> None:
    """A command's whole table counts: its variables and its folder also decide what runs."""
    for name, server in after.mcp.items():
        if server.command and server != before.mcp.get(name):
            raise CatcronError(
                "forbidden",
                f"[mcp.{name}] runs a command, so only `catcron mcp add` or an edit of the "
                "settings file can set it",
            )
