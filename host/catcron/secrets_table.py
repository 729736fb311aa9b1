"""Every kind of secret that the settings can call for. An export names these; a purge deletes them.

Scripts' passwords are not among them: the database lists those.
"""

from collections.abc import Iterator
from typing import NamedTuple

from catcron.models.endpoints import saved_as
from catcron.models.search import search_keys
from catcron.protocol import steps
from catcron.protocol.archive import Secret
from catcron.protocol.channels import keyring_entry
from catcron.protocol.settings import Settings
from catcron.store.key_marks import is_marked


class Row(NamedTuple):
    secret: Secret
    # Where the keyring has it, if it does.
    entries: list[str]
    title: str


def _keys(settings: Settings) -> Iterator[Row]:
    for model_id in [None, *settings.models]:
        if is_marked(entry := saved_as(settings, model_id)[0]):
            yield Row(
                Secret("key", model_id or ""), [entry], f"the key of {model_id or 'Anthropic'}"
            )
    for model_id, model in settings.models.items():
        if model.key_env:
            yield Row(Secret("variable", model.key_env, f"the model “{model_id}”"), [], "")
    if (search := settings.search) and any(map(is_marked, entries := search_keys(search).entries)):
        yield Row(Secret("search", search.service), entries, "the search service's key")
    elif search and search.key_env:
        yield Row(Secret("variable", search.key_env, "web search"), [], "")


def secrets_of(settings: Settings) -> Iterator[Row]:
    yield from _keys(settings)
    for name, channel in settings.channels.items():
        if not channel.folder:
            yield Row(Secret("channel", name), [keyring_entry(name)], f"the address of {name}")
    for name, server in settings.mcp.items():
        entries = server.all_entries(name)
        yield Row(Secret("mcp", name), entries, f"the secrets of {name}")
    for name, secret in settings.secrets.items():
        entry = steps.keyring_entry(name, secret.host)
        yield Row(Secret("step", name, secret.host), [entry], f"the secret {name}")
