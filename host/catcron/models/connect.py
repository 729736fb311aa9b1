"""The provider for a model. An SDK takes seconds to import, so only the one in use is."""

import contextlib
import gc
import pkgutil
from collections.abc import Iterator

import httpx2

from catcron.models.endpoints import Endpoint, endpoint_for
from catcron.models.exchange import Question, Tally
from catcron.models.keys import key_for
from catcron.models.provider import Provider
from catcron.protocol.errors import CatcronError
from catcron.protocol.messages import Message, Text
from catcron.protocol.model_apis import APIS, Api
from catcron.protocol.models import Model
from catcron.protocol.settings import Settings
from catcron.retry import Deadline
from catcron.web.proxies import client_for_secrets


@contextlib.contextmanager
def connect(endpoint: Endpoint, deadline: Deadline, key: str | None = None) -> Iterator[Provider]:
    """Nothing of it, not even a cookie, outlasts the block."""
    key = key or key_for(endpoint.address, endpoint.keys, deadline.seconds_left())
    with client_for_secrets(endpoint.address) as http:
        yield _provider_for(endpoint.model.api)(endpoint, key, deadline, http)


def rehearse(api: Api) -> None:
    """Make a request that never leaves the process: the libraries load much on their first."""
    address = "http://rehearsal.invalid"
    endpoint = endpoint_for(Settings(models={"m": Model("m", address, api=api)}), "m")
    nowhere = httpx2.MockTransport(lambda _: httpx2.Response(200))
    # The imports make a million objects that live as long as we do, and are not worth sweeping.
    gc.disable()
    try:
        client_for_secrets(address).close()
        with httpx2.Client(transport=nowhere) as http, contextlib.suppress(CatcronError):
            provider = _provider_for(api)(endpoint, "", Deadline(0), http)
            provider.ask(lambda: Question("s", [Message("user", [Text("u")])], []), Tally())
    finally:
        gc.freeze()
        gc.enable()


def _provider_for(api: Api) -> type[Provider]:
    kind: type[Provider] = pkgutil.resolve_name(f"{__package__}.{APIS[api].provider}")
    return kind
