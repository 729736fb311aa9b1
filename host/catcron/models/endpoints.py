"""Where a model's requests go, and which keys may go with them."""

import os
import re
from dataclasses import dataclass

from catcron.models.presets import PRESETS
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.model_apis import ANTHROPIC, APIS
from catcron.protocol.models import Model
from catcron.protocol.reasons import Reason, Why, Words
from catcron.protocol.settings import Settings
from catcron.web.hosts import host_of

_API_PATHS = "|".join(re.escape(api.path) for api in APIS.values())


@dataclass(frozen=True)
class Keys:
    """Where the key for an address may be found."""

    # The keyring entries that were saved for this address, best first.
    entries: list[str]
    # The environment variable that comes after them.
    variable: str | None
    is_needed: bool
    # What a person does to give it a key, with a keyring and without.
    remedy: Words
    otherwise: Words


@dataclass(frozen=True)
class Endpoint:
    model: Model
    address: str
    keys: Keys

    @property
    def versioned_address(self) -> str:
        """What comes before the API's path. It ends in /v1 unless `base_url` says otherwise."""
        given, path = (self.model.base_url or "").rstrip("/"), APIS[self.model.api].path
        if given.endswith(path):
            return given.removesuffix(path)
        has_version = re.search(r"[^/]/v\d+(alpha|beta)?\d*(/|$)", self.address)
        return self.address if has_version and not given.endswith("/v1") else f"{self.address}/v1"


def endpoint_for(settings: Settings, model_id: str | None) -> Endpoint:
    if not (model_id := model_id or settings.default_model):
        raise Why.defaultModelRemoved.error()
    entry, address = saved_as(settings, model_id)
    model = settings.model(model_id)
    override = _tidy(os.environ.get("ANTHROPIC_BASE_URL", "")) or ANTHROPIC
    remedy: Words = Why.setKey() if entry == ANTHROPIC else Why.setModelKey(model_id)
    if address == ANTHROPIC != override and not model.base_url:
        _check_override(override)
        variable = model.key_env or "ANTHROPIC_API_KEY"
        remedy = (
            f"ANTHROPIC_BASE_URL only ever gets {variable}, so set that, or unset both and "
            f"run `catcron key set`; then run `catcron stop`"
        )
        return Endpoint(model, override, Keys([], variable, True, remedy, remedy))
    if address != ANTHROPIC or model.key_env:
        is_needed = bool(model.key_env) or address in _HOSTED
        otherwise = without_keyring(model.key_env, f"[models.{model_id}]")
        remedy = Why.eitherCure(remedy, otherwise) if model.key_env else remedy
        return Endpoint(model, address, Keys([entry], model.key_env, is_needed, remedy, otherwise))
    shared = "ANTHROPIC_API_KEY" if override == ANTHROPIC else None
    entries = list(dict.fromkeys([entry, ANTHROPIC]))
    otherwise = without_keyring(shared, f"[models.{model_id}]")
    return Endpoint(model, ANTHROPIC, Keys(entries, shared, True, remedy, otherwise))


def without_keyring(variable: str | None, table: str) -> Reason:
    return Why.setVariable(variable) if variable else Why.useKeyEnv(table)


def saved_as(settings: Settings, model_id: str | None) -> tuple[str, str]:
    """The keyring entry for a model's key, and the address that the entry's name binds it to."""
    if model_id and not settings.knows_model(model_id):
        raise CatcronError(
            "notFound", f"modelId: there is no model “{clip(model_id)}” in `catcron model list`"
        )
    if model_id is None or model_id not in settings.models:
        return ANTHROPIC, ANTHROPIC
    address = address_of(settings.models[model_id])
    return f"{model_id} at {address}", address


def address_of(model: Model) -> str:
    """The same however it was spelled, and for any API."""
    return _tidy(model.base_url or APIS[model.api].default_address)


def _tidy(address: str) -> str:
    return re.sub(f"(/v1)?({_API_PATHS})?$", "", address.strip().rstrip("/"))


def _check_override(address: str) -> None:
    try:
        host_of(address)
    except CatcronError:
        raise CatcronError(
            "invalidSettings", "ANTHROPIC_BASE_URL is not a plain http(s) address"
        ) from None


_HOSTED = {_tidy(preset.base_url) for preset in PRESETS if not preset.is_local}
