"""The jobs that keep scripts' passwords in the keyring."""

from catcron.protocol.structs import Request


class ReadPasswords(Request[dict[str, str | None]]):
    """The answer has null for an entry that the keyring lacks."""

    wire_name = "passwords.read"
    entries: list[str]


class SavePassword(Request[bool]):
    """False if there is no keyring that can hold it."""

    wire_name = "passwords.save"
    entry: str
    password: str


class RemovePassword(Request[None]):
    wire_name = "passwords.remove"
    entry: str
