"""The jobs that concern models, apart from their turns."""

from catcron.protocol.jobs.base import Preparation
from catcron.protocol.model_apis import Api
from catcron.protocol.models import KeyStatus, Trial
from catcron.protocol.reasons import Words
from catcron.protocol.settings import Settings
from catcron.protocol.structs import Request
from catcron.protocol.tasks import Usage


class SetKey(Request[None]):
    wire_name = "key.set"
    # Its name in the keyring, which binds it to an address.
    entry: str
    key: str
    # What to do where there is no keyring.
    otherwise: Words


class FindKey(Request[KeyStatus]):
    wire_name = "key.status"
    settings: Settings
    model_id: str | None


class TryModel(Request[Trial]):
    wire_name = "model.test"
    settings: Settings
    model_id: str | None
    seconds: float


class ListModels(Request[list[str]]):
    wire_name = "model.available"
    settings: Settings
    model_id: str
    # A key to try, which is not saved yet.
    key: str | None


class PriceRuns(Request[float | None]):
    """What these tokens would cost on a model, in US dollars, if its price is known."""

    wire_name = "model.price"
    settings: Settings
    model_id: str | None
    runs: list[Usage]


class Prepare(Preparation):
    """Load all that a run will need."""

    wire_name = "run.prepare"
    api: Api


class RenderAnswer(Request[str | None]):
    """The answer is HTML, or None if that would be too large."""

    wire_name = "answer.render"
    markdown: str
