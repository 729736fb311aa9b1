"""`GM_xmlhttpRequest`. The host only approves, so that bodies stay in the browser."""

from typing import Annotated, Literal

from msgspec import Meta

from catcron.engine.browser.context import Context
from catcron.protocol.scripts import Script
from catcron.protocol.structs import Data, Params
from catcron.scripts import grants
from catcron.scripts.reach import Reach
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


class RequestLimits(Data):
    timeout: float
    max_bytes: int


def approve(params: Intent, script: Script, context: Context, reach: Reach) -> RequestLimits:
    if not grants.may_request(script, params.url, context.where.url):
        raise reach.refuse(script, host_of(params.url))
    return RequestLimits(params.timeout, MAX_RESPONSE_BYTES)
