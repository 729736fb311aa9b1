"""A server's secrets in the keyring, and keeping them out of what the server says."""

from collections.abc import Mapping
from urllib.parse import urlsplit

from catcron.mcp_servers.rules import looks_secret
from catcron.protocol.errors import CatcronError
from catcron.protocol.mcp import HIDDEN, ForgetSecrets, McpServer
from catcron.rpc.client import Client
from catcron.store import vault

# A shorter value turns up in ordinary text by chance.
_SHORTEST_CONCEALED = 6
_LONGEST_PLAIN_PATH = 16


class Secrets:
    def __init__(self, name: str, server: McpServer) -> None:
        self.values = {secret: _read(name, server, secret) for secret in server.secrets}
        written = server.env | server.headers
        hidden = [*self.values.values(), *(written[key] for key in written if looks_secret(key))]
        # The token of "Bearer TOKEN" is a secret on its own too.
        hidden += [value.rpartition(" ")[2] for value in hidden]
        address = urlsplit(server.url or "")
        hidden += [address.password or "", address.query]
        hidden += [part for part in address.path.split("/") if len(part) > _LONGEST_PLAIN_PATH]
        self._hidden = sorted(set(hidden), key=len, reverse=True)

    def conceal(self, text: str) -> str:
        for value in self._hidden:
            if len(value) >= _SHORTEST_CONCEALED:
                text = text.replace(value, HIDDEN)
        return text


def save(name: str, server: McpServer, values: Mapping[str, str]) -> None:
    vault.save_all({_entry(name, server, secret): value for secret, value in values.items()})


def forget(name: str, server: McpServer, successor: McpServer | None = None) -> None:
    """But for the entries that the server which takes its place uses."""
    kept = [_entry(name, successor, secret) for secret in successor.secrets] if successor else []
    for entry in (_entry(name, server, secret) for secret in server.secrets):
        if entry not in kept:
            vault.remove(entry)


def forget_secrets(job: ForgetSecrets, engine: Client) -> None:
    forget(job.name, job.server)


def _read(name: str, server: McpServer, secret: str) -> str:
    if (value := vault.read(_entry(name, server, secret))) is None:
        raise CatcronError(
            "keyring", f"the keyring has no {secret} for [mcp.{name}]: run `catcron mcp add` again"
        )
    return value


def _entry(name: str, server: McpServer, secret: str) -> str:
    """The origin is in the name, so that a secret does not follow a change of address."""
    return f"mcp {name} {server.origin or 'command'} {secret}"
