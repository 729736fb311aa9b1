"""MCP servers: their tables in the settings, how they are listed, and the workers' jobs."""

import copy
import re
from typing import Annotated

import msgspec
from msgspec import Meta

from catcron.protocol.reasons import Why
from catcron.protocol.structs import Data, Request

MAX_SERVERS = 50
HIDDEN = "…"
SERVER_NAME = r"^\w[\w.-]{0,39}\Z"

ServerName = Annotated[str, Meta(pattern=SERVER_NAME)]
_ORIGIN = re.compile(r"(https?://)(?:[^/?#]*@)?([^\s/?#@]+)", re.IGNORECASE)


class McpServer(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    command: list[str] = []
    url: str | None = None
    # Only these are offered. By default, all are.
    tools: list[str] | None = None
    # The folder that the command starts in. By default, the user's home.
    cwd: str | None = None
    env: dict[str, str] = {}
    headers: dict[str, str] = {}
    # More variables of a command, or headers of an address, whose values are in the keyring.
    secrets: list[str] = []
    # The user has signed in, and the tokens are in the keyring.
    oauth: bool = False

    def __post_init__(self) -> None:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either `command`, as a list, or `url`")
        if self.url and not _ORIGIN.match(self.url):
            raise ValueError(Why.field("url", Why.notHttp()))
        if self.headers if self.command else self.env or self.cwd:
            raise ValueError("`env` and `cwd` go with `command`, and `headers` with `url`")
        if (self.url or "").endswith(HIDDEN) or HIDDEN in (self.env | self.headers).values():
            raise ValueError("this is the table with its secret parts left out")

    @property
    def origin(self) -> str | None:
        """The part of `url` that is no secret: some services put the key in the path."""
        parts = _ORIGIN.match(self.url or "")
        return parts.expand(r"\1\2") if parts else None

    def keyring_entries(self, name: str) -> dict[str, str]:
        """By secret. The origin is in each, so that a secret does not follow a new address."""
        return {each: f"mcp {name} {self.origin or 'command'} {each}" for each in self.secrets}

    def tokens_entry(self, name: str) -> str:
        return f"mcp {name} {self.origin} (OAuth)"

    def all_entries(self, name: str) -> list[str]:
        return [*self.keyring_entries(name).values(), *[self.tokens_entry(name)] * self.oauth]

    def masked(self) -> "McpServer":
        shown = copy.copy(self)
        shown.url = self.url and f"{self.origin}/{HIDDEN}"
        shown.env = dict.fromkeys(self.env, HIDDEN)
        shown.headers = dict.fromkeys(self.headers, HIDDEN)
        return shown


class McpEntry(Data):
    name: str
    command: list[str] | None = None
    # Without its path, which may be a secret.
    origin: str | None = None
    tools: list[str] | None = None
    secrets: list[str] = []


class McpTool(Data):
    name: str
    description: str
    # What a model calls it. Absent if the server's `tools` leaves it out.
    offered_as: str | None = None


class TryServer(Request[list[McpTool]]):
    wire_name = "mcp.test"
    name: str
    server: McpServer
    seconds: float
