"""What every API shares: one streamed request, with each way that it can fail given a name."""

import contextlib
import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar, TypeVar

import httpx2
import msgspec

from catcron.models.endpoints import Endpoint
from catcron.models.exchange import Listener, Question, Reply
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.failures import Offline, Passing, Rejected
from catcron.protocol.messages import Part, ToolCall
from catcron.retry import Deadline, within
from catcron.text import map_strings, well_formed

T = TypeVar("T")

CONNECT_SECONDS = 10
# A local model may read a long prompt for minutes before it sends a byte.
SILENCE_SECONDS = 300
MAX_EVENT_BYTES = 4_000_000
# A shorter key is a placeholder for a local server, and would match ordinary words.
_SHORTEST_SECRET = 8


class Unreadable(Exception):
    """The server sent what its API does not allow."""


class Provider(ABC):
    api_name: ClassVar[str]
    # The SDK's errors for a refusal, which has a `response`, and for a failed connection.
    status_error: ClassVar[type[Any]]
    connection_error: ClassVar[type[Exception]]

    def __init__(self, endpoint: Endpoint, key: str, deadline: Deadline) -> None:
        self.endpoint = endpoint
        self._key = key
        self._deadline = deadline
        self._offline: Offline | None = None
        # A proxy could read the key out of plain HTTP.
        is_secure = endpoint.address.startswith("https:")
        self._http = httpx2.Client(follow_redirects=False, trust_env=is_secure)

    def ask(self, question: Question, listener: Listener) -> Reply:
        with self._naming_failures(), contextlib.closing(self._open(question)) as response:
            self._offline = None
            reply = self._read(self._events(response), listener)
        cleaned = map_strings(msgspec.to_builtins(reply.parts), self._clean)
        return Reply(msgspec.convert(cleaned, list[Part]), reply.stop, self._clean(reply.reason))

    def close(self) -> None:
        self._http.close()

    @abstractmethod
    def _send(self, question: Question, timeout: httpx2.Timeout) -> httpx2.Response:
        """The response, with its body unread."""

    @abstractmethod
    def _read(self, events: Iterator[object], listener: Listener) -> Reply: ...

    def _open(self, question: Question) -> httpx2.Response:
        left = max(self._deadline.seconds_left(), 0.1)
        timeout = httpx2.Timeout(SILENCE_SECONDS, connect=min(CONNECT_SECONDS, left))
        # No time-out covers a name look-up, which hangs on a network that is half up.
        if self._offline:
            return within(left, lambda: self._send(question, timeout), self._offline)
        return self._send(question, timeout)

    def _events(self, response: httpx2.Response) -> Iterator[object]:
        address = self.endpoint.address
        if "text/event-stream" not in (kind := response.headers.get("content-type", "")):
            raise CatcronError(
                "network",
                f"{address} does not speak {self.api_name}: it sent “{self._quote(kind)}”",
            )
        for event in httpx2.EventSource(response, MAX_EVENT_BYTES):
            if not event.data:
                continue
            try:
                # Unlike msgspec, this takes half of a surrogate pair, which a delta may end in.
                value = json.loads(event.data)
            except (ValueError, RecursionError) as error:
                raise Unreadable(str(error)) from None
            if isinstance(value, dict) and value.get("error"):
                detail = self._quote(_server_message(event.data))
                raise Passing("network", f"{address} broke off its reply: {detail}")
            yield value

    def _cut_short(self) -> Passing:
        return Passing("network", f"the reply from {self.endpoint.address} was cut short")

    @contextlib.contextmanager
    def _naming_failures(self) -> Iterator[None]:
        """Any other exception is a fault in catcron, and goes on to the log."""
        address = self.endpoint.address
        try:
            yield
        except self.status_error as error:
            raise self._explain(error.response) from None
        except (Unreadable, httpx2.DecodingError) as error:
            detail = self._quote(str(error))
            raise Passing("network", f"{address} sent an unreadable reply: {detail}") from None
        except (self.connection_error, httpx2.TransportError) as error:
            cause = error if isinstance(error, httpx2.TransportError) else error.__cause__
            detail = self._quote(str(cause) or type(cause).__name__)
            if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
                self._offline = Offline(f"cannot reach {address}: {detail}")
                raise self._offline from None
            raise Passing("network", f"the connection to {address} broke: {detail}") from None

    def _explain(self, response: httpx2.Response) -> CatcronError:
        status, address = response.status_code, self.endpoint.address
        said = f"{address} answered HTTP {status}: {self._quote(_server_message(response.text))}"
        if status in (401, 403):
            return CatcronError("unauthorized", f"{said}. For another key, {self.endpoint.remedy}")
        if status in (408, 409, 429) or status >= 500:
            return Passing("network", said, _retry_after(response.headers))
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


def checked(value: object, kind: type[T]) -> T:
    """A value from the server, as the type that its API promises."""
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise Unreadable(str(error)) from None


def with_arguments(call: ToolCall, written: str) -> ToolCall:
    """The SDKs would complete half-written JSON, which can make another call of it."""
    if not written.strip():
        return call
    with contextlib.suppress(msgspec.DecodeError, RecursionError):
        arguments = msgspec.json.decode(well_formed(written), type=dict[str, Any])
        return msgspec.structs.replace(call, arguments=arguments)
    return msgspec.structs.replace(call, arguments={}, malformed=written)


def _server_message(body: str) -> str:
    with contextlib.suppress(ValueError, RecursionError):
        match json.loads(body):
            case {"error": {"message": str(text)}}:
                return text
    return body


def _retry_after(headers: httpx2.Headers) -> float:
    try:
        return float(headers.get("retry-after", 0))
    except ValueError:
        return 0
