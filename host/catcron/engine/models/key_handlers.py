"""Keys, and the search that has one. Only a worker touches the keyring, because it can hang."""

from collections.abc import Coroutine
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from catcron.engine.workers.pool import Workers
from catcron.models.endpoints import endpoint_for, saved_as
from catcron.models.search import search_address, search_keys
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.keyring import KEYRING_SECONDS, RemoveSecrets
from catcron.protocol.jobs.models import FindKey, SetKey
from catcron.protocol.model_apis import ANTHROPIC
from catcron.protocol.models import Address, KeyPlace, KeyStatus, Search, SearchService
from catcron.protocol.settings import DEFAULT_MODEL, Settings
from catcron.protocol.structs import Data, Params, convert
from catcron.protocol.tasks import Label
from catcron.store.key_marks import is_marked, unmark
from catcron.store.settings import Changes, SettingsFile

Secret = Annotated[str, Meta(max_length=4000)]
# None at once, unless there is a key to delete.
Done = Coroutine[Any, Any, None] | None


class ForModel(Params, kw_only=True):
    model_id: Label | None = None


class NewKey(ForModel):
    key: Secret


class SearchChoice(Params):
    # Null leaves each model to its own server's search.
    service: SearchService | None = None
    url: Address | None = None
    key_env: Label | None = None
    key: Secret | None = None


class SearchState(Data):
    service: SearchService | None = None
    url: str | None = None
    key_env: str | None = None
    has_key: bool = False


async def set_key(params: NewKey, file: SettingsFile, workers: Workers) -> KeyPlace:
    settings = file.current()
    await workers.run(key_job(settings, params.model_id, params.key), KEYRING_SECONDS)
    return KeyPlace(saved_as(settings, params.model_id)[1])


def key_job(settings: Settings, model_id: str | None, key: str) -> SetKey:
    entry, _ = saved_as(settings, model_id)
    known = Settings() if entry == ANTHROPIC else settings
    return SetKey(entry, key, endpoint_for(known, model_id or DEFAULT_MODEL).keys.otherwise)


async def change_with_key(
    file: SettingsFile, changes: Changes, key: SetKey | None, workers: Workers
) -> None:
    """Save a key and the settings that use it. If either is refused, neither is saved."""
    if key:
        file.rehearse(changes)
        await workers.run(key, KEYRING_SECONDS)
    file.change(changes)


async def remove_key(params: ForModel, file: SettingsFile, workers: Workers) -> bool:
    entry, _ = saved_as(file.current(), params.model_id)
    return await workers.run(RemoveSecrets([entry]), KEYRING_SECONDS)


async def key_status(params: ForModel, file: SettingsFile, workers: Workers) -> KeyStatus:
    return await workers.run(FindKey(file.current(), params.model_id), KEYRING_SECONDS)


def get_search(file: SettingsFile) -> SearchState:
    if (search := file.current().search) is None:
        return SearchState()
    return SearchState(search.service, search.url, search.key_env, _has_key(search))


async def set_search(params: SearchChoice, file: SettingsFile, workers: Workers) -> None:
    file.require_sound()
    old, new, key = file.current().search, None, None
    if params.service:
        price = old.price if old and old.service == params.service else None
        fields = {"url": params.url, "key_env": params.key_env, "price": price}
        new = convert({"service": params.service, **fields}, Search)
        keys = search_keys(new)
        if keys.is_needed and params.key:
            key = SetKey(keys.entries[0], params.key, keys.otherwise)
        elif keys.is_needed and not (new.key_env or _has_key(new)):
            raise CatcronError("invalidParams", f"key: {search_address(new)} needs an API key")
    await change_with_key(file, {("search",): msgspec.to_builtins(new)}, key, workers)
    is_kept = old and new and search_address(new) == search_address(old)
    if old and not is_kept and (work := forget_key(search_keys(old).entries[0], workers)):
        await work


def forget_key(entry: str, workers: Workers) -> Done:
    """Delete a key that nothing can use any more, if there is one."""

    async def delete() -> None:
        try:
            await workers.run(RemoveSecrets([entry]), KEYRING_SECONDS)
        except CatcronError as error:
            unmark(entry)
            left = f"that is done, but the old key is still in the keyring, as “{entry}”: {error}"
            raise CatcronError("keyring", left) from None

    return delete() if is_marked(entry) else None


def _has_key(search: Search) -> bool:
    return is_marked(search_keys(search).entries[0])
