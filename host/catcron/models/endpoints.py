"""Where a model's requests go, and which keys may go with them."""

import os
from dataclasses import dataclass

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.settings import Model, Settings
from catcron.web.hosts import host_of

ANTHROPIC = "https://api.anthropic.com"


@dataclass(frozen=True)
class Endpoint:
    model: Model
    address: str
    # The keyring entries that were saved for this address, best first.
    entries: list[str]
    takes_environment_key: bool
    needs_key: bool
    # What a person does to give it a key.
    remedy: str


def endpoint_for(settings: Settings, model_id: str | None) -> Endpoint:
    model_id = model_id or settings.default_model
    entry, address = saved_as(settings, model_id)
    model = settings.models.get(model_id) or Model(model_id)
    override = _tidy(os.environ.get("ANTHROPIC_BASE_URL", "")) or ANTHROPIC
    command = f"run `catcron key set --model {model_id}`"
    if address != ANTHROPIC:
        return Endpoint(model, address, [entry], False, False, command)
    if override != ANTHROPIC and not model.base_url:
        _check_override(override)
        remedy = (
            "ANTHROPIC_BASE_URL only ever gets ANTHROPIC_API_KEY, so set that, or unset both and "
            "run `catcron key set`; then run `catcron stop`"
        )
        return Endpoint(model, override, [], True, True, remedy)
    remedy = "run `catcron key set`" if entry == ANTHROPIC else command
    entries = list(dict.fromkeys([entry, ANTHROPIC]))
    return Endpoint(model, ANTHROPIC, entries, override == ANTHROPIC, True, remedy)


def saved_as(settings: Settings, model_id: str | None) -> tuple[str, str]:
    """The keyring entry for a model's key, and the address that the entry's name binds it to."""
    if model_id and not settings.knows_model(model_id):
        raise CatcronError(
            "notFound", f"modelId: there is no model “{clip(model_id)}” in `catcron model list`"
        )
    if model_id is None or model_id not in settings.models:
        return ANTHROPIC, ANTHROPIC
    address = _tidy(settings.models[model_id].base_url or ANTHROPIC)
    return f"{model_id} at {address}", address


def _tidy(address: str) -> str:
    """The SDK adds /v1 itself."""
    return address.strip().rstrip("/").removesuffix("/v1")


def _check_override(address: str) -> None:
    try:
        host_of(address)
    except CatcronError:
        raise CatcronError(
            "invalidSettings", "ANTHROPIC_BASE_URL is not a plain http(s) address"
        ) from None
