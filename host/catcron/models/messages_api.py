"""One streamed request to a model, with each way that it can fail given a name."""

import contextlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

import anthropic
import httpx2
import msgspec
from anthropic.lib.streaming import MessageStream

from catcron.models.blocks import Block
from catcron.models.endpoints import ANTHROPIC, Endpoint
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.failures import Offline, Passing, Rejected
from catcron.protocol.tasks import Usage
from catcron.retry import Deadline, within
from catcron.text import map_strings, well_formed

CONNECT_SECONDS = 10
# A local model may read a long prompt for minutes before it sends a byte.
SILENCE_SECONDS = 300
# A shorter key is a placeholder for a local server, and would match ordinary words.
_SHORTEST_SECRET = 8


@dataclass(frozen=True)
class Reply:
    blocks: list[Block]
    stop_reason: str


class Provider:
    def __init__(self, endpoint: Endpoint, key: str, deadline: Deadline) -> None:
        self._endpoint = endpoint
        self._key = key
        self._deadline = deadline
        self._client = _connect(endpoint.address, key)
        self._offline: Offline | None = None

    def ask(self, request: dict[str, Any], spend: Callable[[Usage], None]) -> Reply:
        """`spend` hears of tokens as soon as the stream tells of them."""
        address = self._endpoint.address
        try:
            with contextlib.closing(self._open(request)) as stream:
                self._offline = None
                return self._read(stream, spend)
        except CatcronError:
            raise
        except anthropic.APIStatusError as error:
            raise self._explain(error) from None
        except (anthropic.APIConnectionError, httpx2.TransportError) as error:
            cause = error.__cause__ if isinstance(error, anthropic.APIError) else error
            detail = self._quote(str(cause) or type(cause).__name__)
            if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
                self._offline = Offline(f"cannot reach {address}: {detail}")
                raise self._offline from None
            raise Passing("network", f"the connection to {address} broke: {detail}") from None
        except Exception as error:
            # The SDK lets through whatever its parsers raise.
            detail = self._quote(f"{type(error).__name__}: {error}")
            raise Passing("network", f"{address} sent an unreadable reply: {detail}") from None

    def close(self) -> None:
        self._client.close()

    def _open(self, request: dict[str, Any]) -> MessageStream[None]:
        model, left = self._endpoint.model, max(self._deadline.seconds_left(), 0.1)
        manager = self._client.messages.stream(
            model=model.name,
            max_tokens=model.max_tokens,
            timeout=httpx2.Timeout(SILENCE_SECONDS, connect=min(CONNECT_SECONDS, left)),
            **request,
        )
        # No time-out covers a name look-up, which hangs on a network that is half up.
        if self._offline:
            return within(left, manager.__enter__, self._offline)
        return manager.__enter__()

    def _read(self, stream: MessageStream[None], spend: Callable[[Usage], None]) -> Reply:
        address, counted, snapshot = self._endpoint.address, Usage(), None
        if "text/event-stream" not in (kind := stream.response.headers.get("content-type", "")):
            raise CatcronError(
                "network",
                f"{address} does not speak the Messages API: it sent “{self._quote(kind)}”",
            )
        for event in stream:
            if event.type in ("message_start", "message_delta"):
                snapshot = stream.current_message_snapshot
                news = _uncounted(snapshot.usage, counted)
                counted += news
                spend(news)
        if snapshot is None or snapshot.stop_reason is None:
            raise Passing("network", f"the reply from {address} was cut short")
        blocks = [block.to_dict(warnings=False) for block in snapshot.content]
        return Reply(map_strings(blocks, self._clean), self._clean(snapshot.stop_reason))

    def _explain(self, error: anthropic.APIStatusError) -> CatcronError:
        status, address = error.status_code, self._endpoint.address
        detail = self._quote(_server_message(error))
        said = f"{address} answered HTTP {status}: {detail}"
        if status in (401, 403):
            return CatcronError("unauthorized", f"{said}. For another key, {self._endpoint.remedy}")
        if status == 200:
            return Passing("network", f"{address} broke off its reply: {detail}")
        if status in (408, 409, 429) or status >= 500:
            return Passing("network", said, _retry_after(error.response.headers))
        if status in (400, 413):
            return Rejected("invalidRequest", said)
        if status < 400:
            return CatcronError("network", f"{address} redirects, and a key follows no redirect")
        return CatcronError("network", f"{said}. Check the model's name and address")

    def _clean(self, text: str) -> str:
        """Servers quote a key that they refuse."""
        is_secret = len(self._key) >= _SHORTEST_SECRET
        return well_formed(text.replace(self._key, "[key]") if is_secret else text)

    def _quote(self, text: str) -> str:
        return clip(self._clean(text), 500)


def _connect(address: str, key: str) -> anthropic.Anthropic:
    # The SDK would send these to any address, and has no argument against it.
    os.environ.pop("ANTHROPIC_CUSTOM_HEADERS", None)
    headers: dict[str, object] = {}
    if not key:
        headers["Authorization"] = anthropic.omit
    elif address != ANTHROPIC:
        # The SDK sends a bearer token, and many other servers know only this header.
        headers["X-Api-Key"] = key
    return anthropic.Anthropic(
        # Given any key, the SDK looks for no other in the environment or in profiles.
        api_key=key or "unused",
        base_url=address,
        default_headers=cast(dict[str, str], headers),
        max_retries=0,
        open_telemetry=False,
        # A proxy could read the key out of plain HTTP.
        http_client=httpx2.Client(follow_redirects=False, trust_env=address.startswith("https:")),
    )


def _uncounted(totals: object, counted: Usage) -> Usage:
    """A stream gives running totals, and may leave any of them out."""
    pairs = msgspec.structs.asdict(counted).items()
    return Usage(*(max(int(getattr(totals, name, 0) or 0) - old, 0) for name, old in pairs))


def _server_message(error: anthropic.APIStatusError) -> str:
    match error.body:
        case {"error": {"message": str(text)}}:
            return text
    return error.message


def _retry_after(headers: httpx2.Headers) -> float:
    try:
        return float(headers.get("retry-after", 0))
    except ValueError:
        return 0
