"""The user's models."""

import msgspec

from catcron.engine.models.key_handlers import (
    Done,
    ForModel,
    Secret,
    change_with_key,
    forget_key,
    key_job,
)
from catcron.engine.workers.pool import Workers
from catcron.models.endpoints import address_of, saved_as
from catcron.models.presets import PRESETS, Preset
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.jobs.keyring import KEYRING_SECONDS
from catcron.protocol.jobs.models import ListModels, TryModel
from catcron.protocol.model_apis import ANTHROPIC, APIS, Api
from catcron.protocol.models import (
    Address,
    Dollars,
    Effort,
    Model,
    Trial,
    Window,
    WorkspaceId,
    check_model_id,
)
from catcron.protocol.reasons import Why, words_of
from catcron.protocol.settings import DEFAULT_MODEL, NO_DEFAULT, Settings
from catcron.protocol.structs import ById, Data, Params, convert
from catcron.protocol.tasks import Count, Label
from catcron.store.key_marks import is_marked
from catcron.store.model_limits import ModelLimitTable
from catcron.store.reports import Reports
from catcron.store.settings import Changes, SettingsFile
from catcron.web.hosts import host_of

# A local model may have to be loaded first.
TRIAL_SECONDS = 180


class Server(Params, omit_defaults=True, kw_only=True):
    base_url: Address | None = None
    api: Api | None = None
    key_env: Label | None = None


class ModelEntry(Server, kw_only=True):
    id: str
    name: Label
    searxng_url: Address | None = None
    max_tokens: Count | None = None
    price_input: Dollars | None = None
    price_output: Dollars | None = None
    context_tokens: Window | None = None
    server_search: bool | None = None
    reasoning_effort: Effort | None = None
    workspace_id: WorkspaceId | None = None
    ask_window: bool | None = None


class NewModel(ModelEntry, kw_only=True):
    key: Secret | None = None


class Listing(Server, kw_only=True):
    # With no `key`, the key saved for this model is used, if the address is still its own.
    id: str | None = None
    key: Secret | None = None


class Proposal(ById):
    # What would replace the model. With none, it would be removed.
    model: ModelEntry | None = None


class Models(Data):
    # Empty once the default has been removed from under its tasks.
    default: str
    models: list[ModelEntry]


class Consequences(Data):
    # The tasks that use the id, by name or as the default.
    tasks: int
    # Where its prompts go now. Absent if the id is new.
    address: str | None = None
    # Where they would go instead, if that is another server.
    moves_to: str | None = None
    loses_key: bool = False
    # What the default would become, if this is it and is removed. Empty for none.
    new_default: str | None = None


def list_all(file: SettingsFile) -> Models:
    settings = file.current()
    models = [
        ModelEntry(id=model_id, **{"max_tokens": model.max_tokens, **msgspec.to_builtins(model)})
        for model_id, model in settings.models.items()
    ]
    return Models(settings.default_model, models)


def apis() -> dict[Api, str]:
    return {name: api.title for name, api in APIS.items()}


def presets() -> list[Preset]:
    return PRESETS


def review(params: Proposal, file: SettingsFile, reports: Reports) -> Consequences:
    settings, model_id = file.current(), params.id
    new_address = address_of(_model_in(params.model)) if params.model else None
    if not settings.knows_model(model_id):
        return Consequences(0)
    entry, address = saved_as(settings, model_id)
    is_default = settings.default_model == model_id
    return Consequences(
        tasks=reports.count_using(model_id) + (reports.count_using(None) if is_default else 0),
        address=address,
        moves_to=None if new_address == address else new_address,
        loses_key=new_address != address and entry != ANTHROPIC and is_marked(entry),
        new_default=_next_default(settings, reports) if is_default and not params.model else None,
    )


def add(params: NewModel, file: SettingsFile, workers: Workers) -> Done:
    before, model = file.current(), _model_in(params)
    changes: Changes = {("models", params.id): msgspec.to_builtins(model)}

    def forget_old_key() -> Done:
        old = before.models.get(params.id)
        has_moved = old and address_of(old) != address_of(model)
        return forget_key(saved_as(before, params.id)[0], workers) if has_moved else None

    async def add_with(key: str) -> None:
        job = key_job(Settings(models={params.id: model}), params.id, key)
        await change_with_key(file, changes, job, workers)
        if work := forget_old_key():
            await work

    if params.key is not None:
        return add_with(params.key)
    # At once, so that a request sent right behind this one finds the model.
    file.change(changes)
    return forget_old_key()


async def remove(params: ById, file: SettingsFile, reports: Reports, workers: Workers) -> bool:
    settings = file.current()
    if params.id not in settings.models:
        return False
    entry, address = saved_as(settings, params.id)
    if (
        address != ANTHROPIC
        and Settings().knows_model(params.id)
        and reports.count_using(params.id)
    ):
        raise Why.wouldGoToAnthropic.error(params.id)
    changes: dict[tuple[str, ...], object] = {("models", params.id): None}
    if settings.default_model == params.id:
        changes["default_model",] = None if _next_default(settings, reports) else NO_DEFAULT
    file.change(changes)
    if work := forget_key(entry, workers):
        await work
    return True


def set_default(params: ById, file: SettingsFile) -> None:
    if not file.current().knows_model(params.id):
        raise CatcronError("notFound", f"id: there is no model “{clip(params.id)}”")
    file.change({("default_model",): params.id})


async def available(params: Listing, file: SettingsFile, workers: Workers) -> list[str]:
    model_id = params.id if params.id in file.current().models else "new"
    fields = {name: getattr(params, name) for name in Server.__struct_fields__}
    settings = Settings(models={model_id: _model_in(ModelEntry(id="new", name="any", **fields))})
    return await workers.run(ListModels(settings, model_id, params.key), KEYRING_SECONDS)


async def test(
    params: ForModel, file: SettingsFile, workers: Workers, limits: ModelLimitTable
) -> Trial:
    """Runs then find the server's limits anew, as the trial does. It counts towards no budget."""
    settings = file.current()
    if model_id := params.model_id or settings.default_model:
        limits.forget(settings.model(model_id))
    job = TryModel(settings, params.model_id, TRIAL_SECONDS)
    return await workers.run(job, TRIAL_SECONDS + KEYRING_SECONDS)


def _next_default(settings: Settings, reports: Reports) -> str:
    """No task's prompts move to another server because the default was removed."""
    others = {key: each for key, each in settings.models.items() if key != settings.default_model}
    _, then = saved_as(Settings(models=others), DEFAULT_MODEL)
    _, now = saved_as(settings, settings.default_model)
    return NO_DEFAULT if then != now and reports.count_using(None) else DEFAULT_MODEL


def _model_in(entry: ModelEntry) -> Model:
    try:
        check_model_id(entry.id)
    except ValueError as error:
        raise CatcronError("invalidParams", words_of(error)) from None
    if not entry.name.strip():
        raise Why.modelNameMissing.error(at="name")
    given = {name: getattr(entry, name) for name in Model.__struct_fields__}
    given["name"] = entry.name.strip()
    model = convert({name: value for name, value in given.items() if value is not None}, Model)
    if model.base_url:
        host_of(model.base_url)
    return model
