"""Saving, removing and finding keys."""

import contextlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from catcron.models.endpoints import Keys, endpoint_for
from catcron.protocol.errors import CatcronError
from catcron.protocol.failures import Excused, NoKeyring
from catcron.protocol.jobs.models import FindKey, SetKey
from catcron.protocol.models import KeyStatus
from catcron.protocol.reasons import Why, Words, reason_in, words_of
from catcron.rpc.client import Client
from catcron.store import vault
from catcron.store.key_marks import is_marked


@dataclass(frozen=True)
class Key:
    source: Literal["keyring", "environment", "none"]
    secret: str = field(default="", repr=False)
    # The entry or variable that held it.
    place: str | None = None
    # Why the keyring could not be read.
    trouble: CatcronError | None = None


def key_for(address: str, keys: Keys, seconds_left: float) -> str:
    """Empty for a server that takes no key."""
    key = _find(keys, min(vault.READ_SECONDS, seconds_left))
    if not key.secret and key.trouble:
        raise key.trouble
    if not key.secret and keys.is_needed:
        raise Why.noKey.error(address, keys.remedy)
    return key.secret


def set_key(job: SetKey, engine: Client) -> None:
    with _advising(job.otherwise):
        vault.save(job.entry, checked_key(job.key, "key"))


def key_status(job: FindKey, engine: Client) -> KeyStatus:
    model_id = job.model_id or job.settings.default_model
    endpoint = endpoint_for(job.settings, model_id)
    keys = endpoint.keys
    key = _find(keys, vault.READ_SECONDS)
    trouble = key.trouble
    if keys.is_needed and keys.entries and not key.secret and not trouble:
        trouble = _probe(keys)
    return KeyStatus(
        source=key.source,
        model=endpoint.model.name,
        address=endpoint.address,
        needs_key=keys.is_needed,
        error=str(trouble) if trouble else None,
        reason=reason_in(words_of(trouble)) if trouble else None,
        model_id=model_id if model_id in job.settings.models else None,
        shared=key.place in keys.entries[1:],
        variable=key.place if key.source == "environment" else None,
        environment_only=not keys.entries,
    )


def checked_key(pasted: str, name: str) -> str:
    if not re.fullmatch(r"[!-~]+", key := pasted.strip()):
        raise CatcronError("invalidParams", f"{name}: it must be one word of printable ASCII")
    return key


def _find(keys: Keys, seconds: float) -> Key:
    trouble = None
    try:
        with _advising(keys.otherwise):
            for entry in filter(is_marked, keys.entries):
                if secret := vault.read(entry, seconds):
                    return Key("keyring", secret, entry)
    except CatcronError as error:
        trouble = error
    if keys.variable and (secret := os.environ.get(keys.variable, "").strip()):
        return Key("environment", checked_key(secret, keys.variable), keys.variable, trouble)
    return Key("none", trouble=trouble)


def _probe(keys: Keys) -> CatcronError | None:
    """What would stop a key from being saved."""
    try:
        with _advising(keys.otherwise):
            vault.read(keys.entries[0])
    except CatcronError as error:
        return error
    return None


@contextlib.contextmanager
def _advising(otherwise: Words) -> Iterator[None]:
    try:
        yield
    except NoKeyring as error:
        raise Excused("keyring", Why.orElse(error, otherwise)) from None
