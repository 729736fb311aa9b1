"""Channels' addresses in the keyring."""

from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import Why
from catcron.store import vault


def save(name: str, url: str) -> None:
    try:
        vault.save(_entry(name), url)
    except CatcronError as error:
        raise CatcronError(error.code, Why.orKeepInFile(error)) from None


def read(name: str) -> str:
    url = vault.read(_entry(name)) if vault.was_saved(_entry(name)) else None
    if not url:
        raise Why.channelHasNoAddress.error(name)
    return url


def forget(name: str) -> None:
    if vault.was_saved(_entry(name)):
        vault.remove(_entry(name))


def _entry(name: str) -> str:
    return f"channel:{name}"
