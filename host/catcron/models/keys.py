"""Saving, removing and finding the key for a model."""

import os
import re
from dataclasses import dataclass, field
from typing import Literal

from catcron.models.endpoints import Endpoint, endpoint_for, saved_as
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs import FindKey, RemoveKey, SetKey
from catcron.protocol.settings import KeyPlace, KeyStatus
from catcron.rpc.client import Client
from catcron.store import vault


@dataclass(frozen=True)
class Key:
    source: Literal["keyring", "environment", "none"]
    secret: str = field(default="", repr=False)
    # Why the keyring could not be read.
    trouble: CatcronError | None = None


def key_for_run(endpoint: Endpoint, seconds_left: float) -> str:
    """Empty for a server that takes no key."""
    key = _find(endpoint, min(vault.READ_SECONDS, seconds_left))
    if not key.secret and key.trouble:
        raise key.trouble
    if not key.secret and endpoint.needs_key:
        raise CatcronError("unauthorized", f"no API key for {endpoint.address}: {endpoint.remedy}")
    return key.secret


def set_key(job: SetKey, engine: Client) -> KeyPlace:
    entry, address = saved_as(job.settings, job.model_id)
    vault.save(entry, _checked(job.key, "key"))
    return KeyPlace(address)


def remove_key(job: RemoveKey, engine: Client) -> bool:
    entry, _ = saved_as(job.settings, job.model_id)
    return vault.remove(entry)


def key_status(job: FindKey, engine: Client) -> KeyStatus:
    endpoint = endpoint_for(job.settings, job.model_id)
    key = _find(endpoint, vault.READ_SECONDS)
    trouble = key.trouble
    if endpoint.needs_key and endpoint.entries and not key.secret and not trouble:
        trouble = _probe(endpoint.entries[0])
    error = str(trouble) if trouble else None
    return KeyStatus(key.source, endpoint.model.name, endpoint.address, endpoint.needs_key, error)


def _find(endpoint: Endpoint, seconds: float) -> Key:
    trouble = None
    try:
        for entry in filter(vault.was_saved, endpoint.entries):
            if secret := vault.read(entry, seconds):
                return Key("keyring", secret)
    except CatcronError as error:
        trouble = error
    secret = os.environ.get("ANTHROPIC_API_KEY", "").strip()
    if secret and endpoint.takes_environment_key:
        return Key("environment", _checked(secret, "ANTHROPIC_API_KEY"), trouble)
    return Key("none", trouble=trouble)


def _probe(entry: str) -> CatcronError | None:
    """What would stop a key from being saved."""
    try:
        vault.read(entry)
    except CatcronError as error:
        return error
    return None


def _checked(pasted: str, name: str) -> str:
    if not re.fullmatch(r"[!-~]+", key := pasted.strip()):
        raise CatcronError("invalidParams", f"{name}: it must be one word of printable ASCII")
    return key
