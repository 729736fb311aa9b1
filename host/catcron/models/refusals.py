"""What a server's refusal means: whether to try again, whose fault it is, and what to do."""

import contextlib
import json
import re
from collections.abc import Callable

import httpx2

from catcron.models.endpoints import Endpoint
from catcron.protocol.errors import CatcronError
from catcron.protocol.failures import Excused, Rejected, Throttled, TooLarge, TransientError
from catcron.protocol.reasons import Why, Words

_NO_MONEY = re.compile(
    r"credit balance|(spend|spending|usage)[ _](limit|cap)|credits are depleted"
    r"|insufficient[ _](quota|balance|credit|funds)|billing_(error|hard_limit|not_active)",
    re.IGNORECASE,
)
_NO_SUCH_KEY = re.compile(
    r"api[ _]key (not valid|is invalid)|(incorrect|invalid|valid) api.key", re.I
)
# Each is followed by the size of the window, or of all that one request may hold.
_BEFORE_WINDOW = [
    r"maximum (?:context|prompt) length is ",  # OpenAI, vLLM, DeepSeek, OpenRouter and xAI
    r"max_model_len=(?:max_total_tokens=)?",  # vLLM
    r"(?:too long: \d+ tokens|context limit: \d+ \+ \d+) > ",  # Anthropic
    r'available context size \(|n_ctx"?:? ?\(?|context length of only ',  # llama.cpp and LM Studio
    r"model token limit:? ",  # Kimi
    r"too large for model with ",  # Mistral
    r"number of tokens allowed \(?",  # Gemini
    r"Request too large.{0,300}?\(TPM\): Limit ",  # A plan's minute, at Groq and OpenAI
]
_WINDOW = re.compile(rf"(?:{'|'.join(_BEFORE_WINDOW)})(\d{{3,9}})")
_OVERFLOW = re.compile(
    r"context[ _](length|size|window).{0,30}exceed|exceed.{0,40}context[ _](length|size|window)"
    r"|greater than the context length|prompt is too long|reduce the length of the messages",
    re.IGNORECASE,
)
_LONGEST_REPLY = re.compile(
    r"max_(?:completion_|output_)?tokens\b.{0,100}?"
    r"(?:\d > |at most |less than or equal to `?|range of max_tokens is \[1, )(\d{3,9})"
)
# What a complaint may name, and what to do about it. The first that fits is told.
_CURES: dict[str, Words] = {
    r"/v1/responses": Why.useResponses(),
    r"effort|thinking\.type": Why.changeSetting("reasoning_effort"),
    r"max_(completion_|output_)?tokens": Why.changeSetting("max_tokens"),
    r"web.search": Why.changeSetting("server_search"),
    r"not support (tool|function)|tool.choice.* requires|--jinja": Why.needsTools(),
    r"schema|parameters": Why.schemaRefused(),
}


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
    if "anthropic-workspace-id" in body:
        return CatcronError("unauthorized", Why.withAdvice(said, Why.setWorkspace()))
    if too_large := limit_in(body, said):
        return too_large
    if status in (408, 409, 429) or status >= 500:
        wait = _retry_after(response.headers)
        kind = Throttled if status == 429 else TransientError
        return CatcronError("network", said) if is_final else kind("network", said, wait)
    if status == 413:
        return TooLarge(said)
    return Rejected("invalidRequest", said) if status in (400, 422) else Why.checkModel.error(said)


def limit_in(body: str, said: Words) -> TooLarge | None:
    """Some servers say this inside a reply that began well."""
    body = f"{server_message(body)} {body}"[:4000]
    if window := _WINDOW.search(body):
        return TooLarge(said, window=int(window[1]))
    if reply := _LONGEST_REPLY.search(body):
        return TooLarge(said, reply=int(reply[1]))
    return TooLarge(said) if _OVERFLOW.search(body) else None


def failure_in_reply(body: str, said: Words) -> CatcronError:
    if _NO_MONEY.search(body):
        return Excused("limitExceeded", Why.billing(said))
    if re.search(r'"(invalid_prompt|\w+_policy\w*)"', body):
        return CatcronError("invalidRequest", said)
    return limit_in(body, said) or TransientError("network", said)


def with_cure(error: Rejected) -> Words:
    """For a refusal that catcron could not get round."""
    if isinstance(error, TooLarge):
        return Why.withAdvice(
            error, Why.changeSetting("max_tokens" if error.reply else "context_tokens")
        )
    cure = next((cure for named, cure in _CURES.items() if re.search(named, str(error))), None)
    return Why.withAdvice(error, cure) if cure else Why.checkModel(error)


def server_message(body: str) -> str:
    with contextlib.suppress(ValueError, RecursionError):
        match json.loads(body):
            case (
                {"error": {"message": str(text)} | str(text)}
                | [{"error": {"message": str(text)}}]
                | {"response": {"error": {"message": str(text)}}}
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
