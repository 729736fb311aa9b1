"""A server's secrets in the keyring, and keeping them out of what the server says."""

from collections.abc import Mapping
from urllib.parse import urlsplit

from catcron.mcp_client.rules import looks_secret
from catcron.protocol.mcp import HIDDEN, ForgetSecrets, McpServer
from catcron.protocol.reasons import Why
from catcron.redactor import Redactor, is_placeholder
from catcron.rpc.client import Client
from catcron.store import vault

_LONGEST_PLAIN_PATH = 16


def read(name: str, server: McpServer) -> dict[str, str]:
    return {secret: _read(name, server, secret) for secret in server.secrets}


def redactor_for(server: McpServer, saved: Mapping[str, str]) -> Redactor:
    """For what the keyring holds, and for what looks like a secret in the settings."""
    address = urlsplit(server.url or "")
    likely = [value for key, value in (server.env | server.headers).items() if looks_secret(key)]
    # The token of "Bearer TOKEN" is a secret on its own too.
    likely += [value.rpartition(" ")[2] for value in [*saved.values(), *likely]]
    likely += [part for part in address.path.split("/") if len(part) > _LONGEST_PLAIN_PATH]
    secrets = [value for value in [*likely, address.query] if not is_placeholder(value)]
    return Redactor([*saved.values(), address.password or "", *secrets], HIDDEN)


def entries_of(name: str, server: McpServer) -> list[str]:
    return [_entry(name, server, secret) for secret in server.secrets]


def save(name: str, server: McpServer, values: Mapping[str, str]) -> None:
    vault.save_all({_entry(name, server, secret): value for secret, value in values.items()})


def forget(name: str, server: McpServer, successor: McpServer | None = None) -> None:
    """But for the entries that the server which takes its place uses."""
    kept = entries_of(name, successor) if successor else []
    for entry in entries_of(name, server):
        if entry not in kept:
            vault.remove(entry)


def forget_secrets(job: ForgetSecrets, engine: Client) -> None:
    forget(job.name, job.server)


def _read(name: str, server: McpServer, secret: str) -> str:
    if (value := vault.read(_entry(name, server, secret))) is None:
        raise Why.mcpSecretMissing.error(secret, name)
    return value


def _entry(name: str, server: McpServer, secret: str) -> str:
    """The origin is in the name, so that a secret does not follow a change of address."""
    return f"mcp {name} {server.origin or 'command'} {secret}"
