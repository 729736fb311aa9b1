"""The jobs that need only the keyring. Each secret there has an entry, which is its name."""

from catcron.protocol.structs import Request

# Longer than the worker's own limits, which leave time to answer the keyring's prompt.
KEYRING_SECONDS = 40


class ReadSecrets(Request[dict[str, str | None]]):
    """The answer has null for an entry that the keyring lacks."""

    wire_name = "keyring.read"
    entries: list[str]


class SavePassword(Request[bool]):
    """False if there is no keyring that can hold it."""

    wire_name = "keyring.savePassword"
    entry: str
    password: str


class RemoveSecrets(Request[bool]):
    """Whether the keyring had any of them."""

    wire_name = "keyring.remove"
    entries: list[str]
