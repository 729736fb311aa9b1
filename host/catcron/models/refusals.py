"""What a server's refusal means: whether to try again, whose fault it is, and what to do."""

import contextlib
import json
import re
from collections.abc import Callable

import httpx2

from catcron.models.endpoints import Endpoint
from catcron.protocol.errors import CatcronError
from catcron.protocol.failures import Excused, Rejected, Throttled, TransientError
from catcron.protocol.reasons import Why

_NO_MONEY = re.compile(
    r"credit balance|(spend|spending|usage)[ _]limit|insufficient[ _](quota|balance|credit|funds)"
    r"|billing_(error|hard_limit|not_active)",
    re.IGNORECASE,
)
_NO_SUCH_KEY = re.compile(
    r"api[ _]key (not valid|is invalid)|(incorrect|invalid|valid) api.key", re.I
)


def explain(
    response: httpx2.Response, endpoint: Endpoint, quote: Callable[[str], str]
) -> CatcronError:
    status, address, body = response.status_code, endpoint.address, response.text
    said = Why.httpRefusal(address, status, quote(server_message(body)).rstrip("."))
    is_final = response.headers.get("x-should-retry") == "false"
    if status < 400:
        return CatcronError("network", f"{address} redirects, and a key follows no redirect")
    if status == 402 or (status == 429 and is_final) or (status < 500 and _NO_MONEY.search(body)):
        return Excused("limitExceeded", Why.billing(said))
    if status in (401, 403) or (status == 400 and _NO_SUCH_KEY.search(body)):
        return Why.keyRefused.error(said, endpoint.keys.remedy)
    if status in (408, 409, 429) or status >= 500:
        wait = _retry_after(response.headers)
        kind = Throttled if status == 429 else TransientError
        return CatcronError("network", said) if is_final else kind("network", said, wait)
    if status in (400, 413, 422):
        return Rejected("invalidRequest", said)
    return Why.checkModel.error(said)


def server_message(body: str) -> str:
    with contextlib.suppress(ValueError, RecursionError):
        match json.loads(body):
            case (
                {"error": {"message": str(text)} | str(text)}
                | [{"error": {"message": str(text)}}]
                | {"message": str(text)}
                | {"detail": str(text)}
            ):
                return text
    return body


def _retry_after(headers: httpx2.Headers) -> float:
    try:
        return max(0, float(headers.get("retry-after", 0)))
    except ValueError:
        return 0
