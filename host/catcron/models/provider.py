"""What every API shares: one streamed request, with each way that it can fail given a name."""

import contextlib
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Annotated, Any, ClassVar, TypeVar

import httpx2
import msgspec
from msgspec.structs import replace

from catcron.models.endpoints import Endpoint
from catcron.models.exchange import Listener, Question, Reply, estimated_tokens
from catcron.models.inline_thinking import with_thinking_apart
from catcron.models.meter import Meter
from catcron.models.ollama import ollama_window
from catcron.models.prices import price_of
from catcron.models.refusals import explain, failure_in_reply, limit_in, server_message
from catcron.models.ways_round import WAYS_ROUND, WayRound, as_adapted, way_round
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.failures import Offline, Rejected, TooLarge, TransientError
from catcron.protocol.messages import Part, ToolCall
from catcron.protocol.model_apis import APIS
from catcron.protocol.models import Limits
from catcron.protocol.reasons import Why, Words
from catcron.redactor import Redactor, is_placeholder
from catcron.retry import Deadline, within
from catcron.text import map_strings, well_formed

T = TypeVar("T")
Tokens = Annotated[int, msgspec.Meta(ge=0, le=10**10)]

CONNECT_SECONDS = 10
# A local model may read a long prompt for minutes before it sends a byte.
SILENCE_SECONDS = 300
MAX_EVENT_BYTES = 4_000_000
# Each token may come in an event of its own.
STREAM_BYTES_A_TOKEN = 1000
MIN_STREAM_LIMIT = 16_000_000
# Of a question that was too long. A third of the window that is guessed goes to the reply.
GUESSED_SHARE = 0.75
SMALLEST_GUESS = 2000
_FAILURES = ("error", "response.failed")


class Unreadable(Exception):
    """The server sent what its API does not allow."""


class _Listed(msgspec.Struct):
    id: str


class _Listing(msgspec.Struct):
    data: list[_Listed] | None


class Provider(ABC):
    api_name: ClassVar[str]
    # The SDK's errors for a refusal, which has a `response`, and for a failed connection.
    status_error: ClassVar[type[Any]]
    connection_error: ClassVar[type[Exception]]

    def __init__(
        self, endpoint: Endpoint, key: str, deadline: Deadline, http: httpx2.Client
    ) -> None:
        self.endpoint = endpoint
        self.price = price_of(endpoint.model)
        self._redactor = Redactor([] if is_placeholder(key) else [key], "[key]")
        self._deadline = deadline
        self._offline: Offline | None = None
        # The settings, within what the server has said that it takes.
        self.model = endpoint.model
        self._limits = Limits()
        # Those of `WAYS_ROUND` that this server has asked for.
        self.adapted: set[WayRound] = set()
        self._http = http
        self._make_client(endpoint, key, http)

    def keep_within(self, limits: Limits | None, listener: Listener) -> None:
        """Call it before the first request, with what the server has said in earlier turns."""
        if self.model.ask_window:
            window = ollama_window(self.endpoint, self._http, self._deadline)
            self.model = replace(self.model, context_tokens=window or self.model.context_tokens)
        if limits:
            self._narrow(limits, listener)

    def ask(self, make_question: Callable[[], Question], listener: Listener) -> Reply:
        """A refusal that names its cure is cured, once. The question is then made anew to fit."""
        has_guessed = False
        while True:
            question = make_question()
            try:
                return self._ask_once(question, listener)
            except TooLarge as error:
                if not self._learn_from(error, listener):
                    if has_guessed or error.reply or not self._guess_window(question, listener):
                        raise
                    has_guessed = True
            except Rejected as error:
                if not (way := way_round(str(error), self.adapted, question, self.model)):
                    raise
                self.adapted.add(way)
                if note := WAYS_ROUND[way].note:
                    listener.note(note)

    def _learn_from(self, error: TooLarge, listener: Listener) -> bool:
        limits = Limits(error.window or self._limits.window, error.reply or self._limits.reply)
        is_new = limits.applied_to(self.model) != self.model
        if is_new:
            self._narrow(limits, listener)
            listener.learn(limits)
        return is_new

    def _guess_window(self, question: Question, listener: Listener) -> bool:
        """The server named no size, or counts more tokens than we do."""
        window = int(estimated_tokens(question) * GUESSED_SHARE)
        if window >= SMALLEST_GUESS:
            self.model = Limits(window).applied_to(self.model)
            listener.note(Why.windowGuessed(window))
        return window >= SMALLEST_GUESS

    def _narrow(self, limits: Limits, listener: Listener) -> None:
        self._limits, self.model = limits, limits.applied_to(self.model)
        if limits.window:
            listener.note(Why.windowLearned(limits.window, self.model.reply_tokens))
        else:
            listener.note(Why.replyLearned(self.model.reply_tokens))

    def _ask_once(self, question: Question, listener: Listener) -> Reply:
        meter = Meter(self.price, listener)
        sent = as_adapted(question, self.adapted)
        with self._naming_failures(), contextlib.closing(self._begin(sent, meter)) as response:
            try:
                reply = self._read(self._events(response), meter, listener)
            except TooLarge:
                meter.refund_if_unanswered()
                raise
            finally:
                meter.close()
        cleaned = map_strings(msgspec.to_builtins(with_thinking_apart(reply.parts)), self._clean)
        return Reply(msgspec.convert(cleaned, list[Part]), reply.stop, self._clean(reply.reason))

    def model_names(self) -> list[str]:
        with self._naming_failures():
            body = self._list(max(self._deadline.seconds_left(), 0.1)).content
        try:
            listed = msgspec.json.decode(body, type=_Listing | list[_Listed])
        except msgspec.DecodeError:
            raise CatcronError("network", f"{self.endpoint.address} lists no models") from None
        entries = listed if isinstance(listed, list) else listed.data or []
        return sorted({entry.id.removeprefix("models/") for entry in entries})

    @abstractmethod
    def _make_client(self, endpoint: Endpoint, key: str, http: httpx2.Client) -> None:
        """It must use `http`, make no retries, and take no key or header from the environment."""

    @abstractmethod
    def _send(self, question: Question, timeout: httpx2.Timeout) -> httpx2.Response:
        """The response, with its body unread."""

    @abstractmethod
    def _read(self, events: Iterator[object], meter: Meter, listener: Listener) -> Reply:
        """Give each piece to the meter first: the turn may be stopped once the listener has it."""

    @abstractmethod
    def _list(self, timeout: float) -> httpx2.Response: ...

    def _begin(self, question: Question, meter: Meter) -> httpx2.Response:
        """The input is counted before it is sent, since a turn may be stopped before any reply."""
        meter.expect_input(estimated_tokens(question))
        try:
            response = self._open(question)
            self._offline = None
            self._check_kind(response)
        except Exception:
            meter.refund()
            raise
        return response

    def _open(self, question: Question) -> httpx2.Response:
        left = max(self._deadline.seconds_left(), 0.1)
        timeout = httpx2.Timeout(SILENCE_SECONDS, connect=min(CONNECT_SECONDS, left))
        # No time-out covers a name look-up, which hangs on a network that is half up.
        if self._offline:
            return within(left, lambda: self._send(question, timeout), self._offline)
        return self._send(question, timeout)

    def _check_kind(self, response: httpx2.Response) -> None:
        if "text/event-stream" not in (kind := response.headers.get("content-type", "")):
            with contextlib.closing(response):
                start = next(response.iter_text(), "") if "json" in kind else ""
            if too_large := limit_in(start, self._broke_off(start)):
                raise too_large
            sent = f"it sent “{self._quote(kind)}”"
            raise CatcronError(
                "network", f"{self.endpoint.address} does not speak {self.api_name}: {sent}"
            )

    def _events(self, response: httpx2.Response) -> Iterator[object]:
        address, received = self.endpoint.address, 0
        most = max(MIN_STREAM_LIMIT, STREAM_BYTES_A_TOKEN * self.model.reply_tokens)
        for event in httpx2.EventSource(response, MAX_EVENT_BYTES):
            if event.data == "[DONE]":
                return
            if (received := received + len(event.data)) > most:
                raise CatcronError(
                    "limitExceeded", f"the reply from {address} is over {most // 10**6} MB"
                )
            if not event.data:
                continue
            try:
                # Unlike msgspec, this takes half of a surrogate pair, which a delta may end in.
                value = json.loads(event.data)
            except (ValueError, RecursionError) as error:
                raise Unreadable(str(error)) from None
            if isinstance(value, dict) and (value.get("error") or value.get("type") in _FAILURES):
                raise failure_in_reply(event.data, self._broke_off(event.data))
            yield value

    def _broke_off(self, body: str) -> Words:
        return Why.replyRefused(
            self.endpoint.address, self._quote(server_message(body)).rstrip(".")
        )

    @property
    def _is_vendors_own(self) -> bool:
        """Then the answer's schema and tools work together. Elsewhere the schema silences them."""
        return self.endpoint.address == APIS[self.model.api].default_address

    def _cut_short(self) -> TransientError:
        return TransientError("network", Why.replyCutShort(self.endpoint.address))

    @contextlib.contextmanager
    def _naming_failures(self) -> Iterator[None]:
        """Any other exception is a fault in catcron, and goes on to the log."""
        address = self.endpoint.address
        try:
            yield
        except self.status_error as error:
            raise explain(error.response, self.endpoint, self._quote) from None
        except httpx2.SSEError as error:
            raise CatcronError("limitExceeded", f"{address}: {self._quote(str(error))}") from None
        except (Unreadable, httpx2.DecodingError) as error:
            detail = self._quote(str(error))
            raise TransientError(
                "network", f"{address} sent an unreadable reply: {detail}"
            ) from None
        except (self.connection_error, httpx2.TransportError) as error:
            cause = error if isinstance(error, httpx2.TransportError) else error.__cause__
            detail = self._quote(str(cause) or type(cause).__name__)
            if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
                self._offline = Offline(Why.cannotReach(address, detail))
                raise self._offline from None
            raise TransientError("network", Why.connectionBroke(address, detail)) from None

    def _clean(self, text: str) -> str:
        """Servers quote a key that they refuse."""
        return well_formed(self._redactor.hide(text))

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
        return replace(call, arguments=arguments)
    return replace(call, arguments={}, malformed=written)
