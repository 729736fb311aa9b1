"""One JSON-RPC connection, with the limits that keep it from harming the others."""

import asyncio
import functools
import itertools
import time
from collections.abc import Callable, Coroutine, Generator
from contextlib import AbstractContextManager
from typing import Any, cast

from msgspec import UNSET, Raw, UnsetType

from catcron.protocol.errors import CatcronError
from catcron.protocol.structs import R, Request
from catcron.rpc import messages, slow_work
from catcron.rpc.answers import encode_answer, fit_to_show
from catcron.rpc.frames import FrameReader
from catcron.rpc.messages import Envelope, Id
from catcron.rpc.output import TURN_SECONDS, Output
from catcron.rpc.overruns import Stopwatch
from catcron.rpc.request_queue import ANSWERS, BARE, Item, RequestQueue
from catcron.rpc.slices import Sliced, to_its_end

# Returns the result, or a coroutine for it if the work waits, or `Sliced` if it is long.
Handler = Callable[[str, Raw], object]
OnReply = Callable[[Raw | CatcronError], None]
# Gives the events of what has just been written, which are to be sent only if it is committed.
TakeEvents = Callable[[], list[Callable[[], None]]]
SharedCommit = AbstractContextManager[TakeEvents]


class Peer(asyncio.Protocol):
    def __init__(self, handler: Handler) -> None:
        self.can_reply = True
        self._handler = handler
        self._loop = asyncio.get_running_loop()
        self._reader = FrameReader()
        self._queue = RequestQueue()
        self._ids = itertools.count(1)
        self._awaited: dict[Id, OnReply] = {}
        self._slow = slow_work.SlowWork()
        self._next_turn: asyncio.Handle | None = None
        self._input_ended = False

    @property
    def congested(self) -> bool:
        return self._output.congested

    def send(self, request: Request[Any], on_reply: OnReply) -> Callable[[], object]:
        """Send a request. Returns a function that gives up on its reply."""
        request_id = next(self._ids)
        if self.can_reply:
            self._awaited[request_id] = on_reply
            self._output.post(messages.request(request_id, request.wire_name, request))
        else:
            self._loop.call_soon(on_reply, _closed())
        return functools.partial(self._awaited.pop, request_id, None)

    async def ask(self, request: Request[R], seconds: float | None = 30) -> R:
        reply: asyncio.Future[Raw | CatcronError] = self._loop.create_future()
        give_up = self.send(request, reply.set_result)
        try:
            await asyncio.wait([reply], timeout=seconds)
        finally:
            give_up()
        if not reply.done():
            raise CatcronError("timeout", f"no answer to {request.wire_name} came in {seconds:g} s")
        if isinstance(result := reply.result(), CatcronError):
            raise result
        return request.read_answer(result)

    def notify(self, notification: Request[None]) -> None:
        self._output.post(messages.request(None, notification.wire_name, notification))

    def close(self) -> None:
        if hasattr(self, "transport"):  # It may be given up before it has connected.
            self._output.close()

    def fell_silent(self) -> None:
        """Nothing more will come from the other side."""
        self.can_reply = False
        while self._awaited:
            self._awaited.popitem()[1](_closed())

    def reads_again(self) -> None:
        """The other side has caught up with our output."""
        self._ask_for_turn()

    def speaks_for_many(self) -> bool:
        """Whether its own requests are unrelated to its scripts', and so need not wait for them."""
        return False

    def sort(self, method: str, message: Envelope, size: int) -> Item:
        return Item(message, size, BARE, method)

    def shared_commit(self, method: str) -> SharedCommit | None:
        """A transaction, if calls of this method that arrive together may share one."""
        return None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self._output = Output(self.transport, self.reads_again)

    def data_received(self, data: bytes) -> None:
        self._reader.feed(data)
        if self._next_turn is None:
            self._take_turn()

    def eof_received(self) -> bool:
        self._input_ended = True
        self._ask_for_turn()
        return True  # Stay open, to answer what has been read.

    def connection_lost(self, exc: Exception | None) -> None:
        self.fell_silent()
        self._slow.cancel()
        # A change that has begun is finished, though nobody is left to hear of it.
        tell_nobody = functools.partial(self._answer, UNSET)
        for work in self._queue.abandon():
            self._slow.start(to_its_end(work), "abandoned work", 0, tell_nobody)

    def pause_writing(self) -> None:
        self._output.pause()

    def resume_writing(self) -> None:
        self._output.resume()

    def _ask_for_turn(self) -> None:
        self._next_turn = self._next_turn or self._loop.call_soon(self._take_turn)

    def _take_turn(self) -> None:
        """Read ahead and then serve, each for a moment, before other connections get their turn."""
        self._next_turn = None
        if self.transport.is_closing():
            return
        has_read_all = not self.congested and self._read_ahead(time.monotonic() + TURN_SECONDS)
        turn_end = time.monotonic() + TURN_SECONDS
        while self._may_serve(turn_end):
            self._serve(self._queue.take(self.speaks_for_many()), turn_end)
        if not self._input_ended:
            (self.transport.resume_reading if has_read_all else self.transport.pause_reading)()
        if self._queue or not has_read_all:
            if not self.congested:
                self._ask_for_turn()
        elif self._input_ended:
            self.fell_silent()
            if not self._slow:
                self.close()

    def _may_serve(self, turn_end: float) -> bool:
        is_open = not self.congested and not self.transport.is_closing()
        return bool(self._queue) and is_open and time.monotonic() < turn_end

    def _read_ahead(self, turn_end: float) -> bool:
        while not self._queue.is_full and time.monotonic() < turn_end:
            try:
                payload = self._reader.take()
            except CatcronError as error:
                self._queue_refusal(None, error)
                continue
            if payload is None:
                return True
            with Stopwatch("reading a message"):
                self._receive(payload)
        return False

    def _receive(self, payload: bytes) -> None:
        try:
            message = messages.read_message(payload)
        except CatcronError as error:
            request_id, was_reply = messages.salvage(payload)
            if not was_reply:
                self._queue_refusal(request_id, error)
            elif on_reply := self._awaited.pop(request_id, None):
                on_reply(error)
            return
        if message.method is None:
            self._queue.add(Item(message, len(payload), ANSWERS, "an answer"))
        else:
            self._queue.add(self.sort(message.method, message, len(payload)))

    def _queue_refusal(self, request_id: Id, error: CatcronError) -> None:
        """In its turn, since with no id only its place says which message is meant."""
        self._queue.add(Item(Envelope(id=request_id), 0, BARE, "a refusal", begun=_giving(error)))

    def _serve(self, item: Item, turn_end: float) -> None:
        # What earlier requests posted must not follow this one's answer, or it would seem newer.
        self._output.flush()
        message = item.message
        if item.sender is ANSWERS:
            if message.id is not UNSET and (on_reply := self._awaited.pop(message.id, None)):
                on_reply(message.error.as_error() if message.error else message.result)
        elif self._queue and (commit := self.shared_commit(item.method)):
            self._serve_together(item, commit, turn_end)
        else:
            with Stopwatch(item.method):
                self._conclude(item, self._attempt(item, turn_end))

    def _serve_together(self, item: Item, commit: SharedCommit, turn_end: float) -> None:
        """None of them is answered until all are on disk."""
        items, results, events = [item], [], []
        try:
            with commit as take_events:
                while True:
                    with Stopwatch(items[-1].method):
                        results.append(result := self._attempt(items[-1], turn_end))
                    events.append(take_events())
                    if isinstance(result, CatcronError) and result.code == "storage":
                        raise result  # It may have taken the whole transaction with it.
                    if not self._may_serve(turn_end):
                        break
                    following = self._queue.take(self.speaks_for_many())
                    if not self.shared_commit(following.method):
                        self._queue.put_back(following)
                        break
                    items.append(following)
        except CatcronError as error:
            results, events = [error] * len(items), [[]] * len(items)
        for each, result, its_events in zip(items, results, events, strict=True):
            self._conclude(each, result)
            for event in its_events:
                event()
            self._output.flush()

    def _attempt(self, item: Item, turn_end: float) -> object:
        """The result, the error, or what is left of the work."""
        try:
            result = item.begun or self._handler(item.message.method or "", item.message.params)
            while isinstance(result, Generator):
                next(result)
                if time.monotonic() > turn_end:
                    break
        except StopIteration as end:
            return end.value
        except Exception as error:
            return error
        return result

    def _conclude(self, item: Item, result: object) -> None:
        if isinstance(result, Generator):
            item.begun = result
            if item.sender is BARE and self.speaks_for_many():
                item.sender = object()  # A lane of its own, so that it holds nobody up.
            self._queue.put_back(item)
        elif not isinstance(result, Coroutine):
            self._answer(item.message.id, result)
        elif self._slow.has_room:
            self._start_slow(result, item)
        else:
            # Refused and not held back, since they may be waiting for replies further on.
            result.close()
            self._answer(item.message.id, CatcronError("limitExceeded", slow_work.LIMIT))

    def _start_slow(self, work: Coroutine[Any, Any, object], item: Item) -> None:
        request_id = item.message.id

        def end(result: object) -> None:
            self._answer(request_id, result)
            if not self.can_reply and not self._slow:
                self.close()

        self._slow.start(work, item.method, item.size, end)

    def _answer(self, request_id: Id | UnsetType, result: object) -> None:
        if isinstance(result, Exception):
            result = fit_to_show(result)
        if request_id is UNSET:
            return
        if isinstance(answer := encode_answer(request_id, result), bytes):
            self._output.write(answer)
        else:
            self._output.stream(answer)


def _giving(result: object) -> Sliced[object]:
    yield from ()
    return result


def _closed() -> CatcronError:
    return CatcronError("disconnected", "the connection closed before an answer came")
