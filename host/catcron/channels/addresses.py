"""Channels' addresses in the keyring."""

from catcron.protocol.channels import keyring_entry
from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import Why
from catcron.store import vault
from catcron.store.key_marks import is_marked


def save(name: str, url: str) -> None:
    try:
        vault.save(keyring_entry(name), url)
    except CatcronError as error:
        raise CatcronError(error.code, Why.orKeepInFile(error)) from None


def read(name: str) -> str:
    url = vault.read(keyring_entry(name)) if is_marked(keyring_entry(name)) else None
    if not url:
        raise Why.channelHasNoAddress.error(name)
    return url
