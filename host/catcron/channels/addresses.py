"""Channels' addresses in the keyring."""

from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import Why
from catcron.store import vault
from catcron.store.key_marks import is_marked


def save(name: str, url: str) -> None:
    try:
        vault.save(entry_of(name), url)
    except CatcronError as error:
        raise CatcronError(error.code, Why.orKeepInFile(error)) from None


def read(name: str) -> str:
    url = vault.read(entry_of(name)) if is_marked(entry_of(name)) else None
    if not url:
        raise Why.channelHasNoAddress.error(name)
    return url


def forget(name: str) -> None:
    if is_marked(entry_of(name)):
        vault.remove(entry_of(name))


def entry_of(name: str) -> str:
    return f"channel:{name}"
