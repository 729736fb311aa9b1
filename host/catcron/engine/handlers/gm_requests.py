"""`GM_xmlhttpRequest`. For a page the host only approves, so that bodies stay in the browser."""

from collections.abc import Coroutine
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from catcron.engine.browser.browsers import Browsers
from catcron.engine.browser.context import Context
from catcron.protocol.browser import HttpFetch, HttpResponse
from catcron.protocol.scripts import Script
from catcron.protocol.structs import Data, Params
from catcron.scripts import grants
from catcron.scripts.reach import Reach
from catcron.scripts.registry import Registry
from catcron.web.hosts import host_of

MAX_RESPONSE_BYTES = 16 * 1024 * 1024
DEFAULT_TIMEOUT_MS = 120_000

# Longer than other addresses, since a push service takes a whole message in its query.
Address = Annotated[str, Meta(max_length=200_000)]
Timeout = Annotated[float, Meta(gt=0, le=600_000)]


class Intent(Params):
    url: Address
    timeout: Timeout = DEFAULT_TIMEOUT_MS
    redirect: Literal["follow", "error", "manual"] = "follow"


class Request(Params):
    url: Address
    method: str = "GET"
    headers: dict[str, str] = {}
    body: bytes | None = None
    timeout: Timeout = DEFAULT_TIMEOUT_MS
    anonymous: bool = False


class RequestLimits(Data):
    timeout: float
    max_bytes: int


def approve(params: Intent, script: Script, context: Context, reach: Reach) -> RequestLimits:
    _check(params.url, script, context, reach)
    return RequestLimits(params.timeout, MAX_RESPONSE_BYTES)


def request(
    params: Request,
    script: Script,
    context: Context,
    reach: Reach,
    browsers: Browsers,
    registry: Registry,
) -> Coroutine[Any, Any, HttpResponse]:
    _check(params.url, script, context, reach)
    browser = browsers.choose(context.connection)
    fetch = HttpFetch(
        **msgspec.structs.asdict(params), max_bytes=MAX_RESPONSE_BYTES, token=registry.token(script)
    )

    async def send() -> HttpResponse:
        response = await browser.connection.ask(fetch, params.timeout / 1000 + 5)
        # An extension from an earlier release follows redirects without asking.
        _check(response.final_url, script, context, reach)
        return response

    return send()


def _check(url: str, script: Script, context: Context, reach: Reach) -> None:
    if not grants.may_request(script, url, context.where.url):
        raise reach.refuse(script, host_of(url))
