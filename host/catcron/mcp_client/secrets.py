"""A server's secrets in the keyring, and keeping them out of what the server says."""

from collections.abc import Mapping
from urllib.parse import urlsplit

from catcron.mcp_client.rules import looks_secret
from catcron.protocol.mcp import HIDDEN, McpServer
from catcron.protocol.reasons import Why
from catcron.redactor import Redactor, is_placeholder
from catcron.store import vault

_LONGEST_PLAIN_PATH = 16


def read(name: str, server: McpServer) -> dict[str, str]:
    values = {}
    for secret, entry in server.keyring_entries(name).items():
        if (value := vault.read(entry)) is None:
            raise Why.mcpSecretMissing.error(secret, name)
        values[secret] = value
    return values


def redactor_for(server: McpServer, saved: Mapping[str, str]) -> Redactor:
    """For what the keyring holds, and for what looks like a secret in the settings."""
    address = urlsplit(server.url or "")
    likely = [value for key, value in (server.env | server.headers).items() if looks_secret(key)]
    # The token of "Bearer TOKEN" is a secret on its own too.
    likely += [value.rpartition(" ")[2] for value in [*saved.values(), *likely]]
    likely += [part for part in address.path.split("/") if len(part) > _LONGEST_PLAIN_PATH]
    secrets = [value for value in [*likely, address.query] if not is_placeholder(value)]
    return Redactor([*saved.values(), address.password or "", *secrets], HIDDEN)


def save(name: str, server: McpServer, values: Mapping[str, str]) -> None:
    entries = server.keyring_entries(name)
    vault.save_all({entries[secret]: value for secret, value in values.items()})


def forget(name: str, server: McpServer, successor: McpServer) -> None:
    """Except for the entries that the successor uses."""
    kept = successor.all_entries(name)
    for entry in server.all_entries(name):
        if entry not in kept:
            vault.remove(entry)
