"""Which search a model gets."""

from typing import Literal

from catcron.models.endpoints import Keys, address_of, without_keyring
from catcron.protocol.model_apis import APIS
from catcron.protocol.models import Model, Search
from catcron.protocol.reasons import Reason, Why
from catcron.protocol.settings import Settings
from catcron.protocol.tasks import Task
from catcron.store.skills import WEB_SEARCH

TAVILY = "https://api.tavily.com"


def search_for(settings: Settings, model: Model) -> Search | Literal["server"] | None:
    if model.searxng_url:
        return Search("searxng", model.searxng_url)
    return settings.search or ("server" if _server_searches(model) else None)


def search_warning(settings: Settings, task: Task) -> Reason | None:
    """Why the runs of a task that names the search skill will fail, if they will."""
    model = settings.models.get(task.model_id or settings.default_model)
    needs_it = (
        task.mode == "internal" and isinstance(task.skills, list) and WEB_SEARCH in task.skills
    )
    if needs_it and model and not search_for(settings, model):
        return Why.taskNeedsSkill(task.name, WEB_SEARCH, Why.noSearch())
    return None


def search_address(search: Search) -> str:
    return (search.url or TAVILY).rstrip("/").removesuffix("/search")


def search_keys(search: Search) -> Keys:
    entry = f"web search at {search_address(search)}"
    otherwise = without_keyring(search.key_env, "[search]")
    remedy = otherwise if search.key_env else f"run `catcron search use {search.service}`"
    return Keys([entry], search.key_env, search.service == "tavily", remedy, otherwise)


def _server_searches(model: Model) -> bool:
    """A server that lacks the tool refuses it, or takes it for a function and never searches."""
    api = APIS[model.api]
    is_of_family = api.searching_family is not None and api.searching_family in model.name.lower()
    by_default = is_of_family or address_of(model) == api.default_address
    return api.has_search and (by_default if model.server_search is None else model.server_search)
