"""The secrets that steps type."""

from typing import Annotated

from msgspec import Meta

from catcron.engine.workers.pool import Workers
from catcron.protocol.errors import CatcronError
from catcron.protocol.host_names import is_public_suffix, typed_host
from catcron.protocol.jobs.keyring import KEYRING_SECONDS, RemoveSecrets, SavePassword
from catcron.protocol.reasons import Why
from catcron.protocol.steps import Name, SecretEntry, keyring_entry
from catcron.protocol.structs import Params
from catcron.store.settings import Changes, SettingsFile


class SecretName(Params):
    name: Name


class NewSecret(SecretName):
    host: Annotated[str, Meta(max_length=1000)]
    value: Annotated[str, Meta(min_length=1, max_length=10_000)]


async def set_secret(params: NewSecret, file: SettingsFile, workers: Workers) -> SecretEntry:
    try:
        host = typed_host(params.host)
    except ValueError:
        raise Why.notOneHost.error(params.host, at="host") from None
    if is_public_suffix(host):
        raise Why.notOneHost.error(params.host, at="host")
    before = file.current().secrets.get(params.name)
    change: Changes = {("secrets", params.name): {"host": host}}
    file.rehearse(change)
    job = SavePassword(keyring_entry(params.name, host), params.value)
    if not await workers.run(job, KEYRING_SECONDS):
        raise CatcronError("keyring", Why.noKeyring(Why.startKeyring()))
    file.change(change)
    if before and before.host != host:
        await workers.run(RemoveSecrets([keyring_entry(params.name, before.host)]), KEYRING_SECONDS)
    return SecretEntry(params.name, host)


def list_secrets(file: SettingsFile) -> list[SecretEntry]:
    return [SecretEntry(name, each.host) for name, each in file.current().secrets.items()]


async def remove_secret(params: SecretName, file: SettingsFile, workers: Workers) -> bool:
    if (known := file.current().secrets.get(params.name)) is None:
        return False
    await workers.run(RemoveSecrets([keyring_entry(params.name, known.host)]), KEYRING_SECONDS)
    file.change({("secrets", params.name): None})
    return True
