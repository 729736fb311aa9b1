"""One JSON-RPC connection, with the limits that keep it from harming the others."""

import asyncio
import functools
import itertools
import logging
import time
from collections.abc import Callable, Coroutine
from typing import Any, cast

from msgspec import UNSET, Raw, UnsetType

from catcron.protocol.errors import CatcronError
from catcron.protocol.structs import R, Request
from catcron.rpc import messages
from catcron.rpc.frames import FrameReader, frames_for_browser
from catcron.rpc.messages import Id, Message

# Its requests wait while this much of our output is unread, and it is dropped
# if as much again in triggers and notifications piles up behind that.
MAX_UNREAD_BYTES = 8 * 1024 * 1024
MAX_SLOW_REQUESTS = 5000
MAX_SLOW_BYTES = 128 * 1024 * 1024
# How long one connection may keep the loop before the others get a turn.
TURN_SECONDS = 0.002

log = logging.getLogger(__name__)

# Returns the result, or a coroutine for it if the work is slow.
Handler = Callable[[str, Raw], object]
OnReply = Callable[[Raw | CatcronError], None]


class Peer(asyncio.Protocol):
    def __init__(self, handler: Handler) -> None:
        self.congested = False
        self.can_reply = True
        self._handler = handler
        self._loop = asyncio.get_running_loop()
        self._reader = FrameReader()
        self._ids = itertools.count(1)
        self._awaited: dict[Id, OnReply] = {}
        self._slow: dict[asyncio.Task[Any], int] = {}
        self._outbox: list[bytes] = []
        self._piled_up = 0
        self._input_ended = False

    def send(self, request: Request[Any], on_reply: OnReply) -> Callable[[], object]:
        """Send a request. Returns a function that gives up on its reply."""
        request_id = next(self._ids)
        if self.can_reply:
            self._awaited[request_id] = on_reply
            self._post(messages.request(request_id, request.wire_name, request))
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
        self._post(messages.request(None, notification.wire_name, notification))

    def close(self) -> None:
        if hasattr(self, "transport"):  # It may be given up before it has connected.
            self._flush()
            self.transport.close()

    def fell_silent(self) -> None:
        """Nothing more will come from the other side."""
        self.can_reply = False
        while self._awaited:
            self._awaited.popitem()[1](_closed())

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.transport.set_write_buffer_limits(high=MAX_UNREAD_BYTES)

    def data_received(self, data: bytes) -> None:
        self._reader.feed(data)
        self._take_turn()

    def eof_received(self) -> bool:
        self._input_ended = True
        self._take_turn()
        return True  # Stay open, to answer what has been read.

    def connection_lost(self, exc: Exception | None) -> None:
        self.fell_silent()
        for task in self._slow:
            task.cancel()

    def pause_writing(self) -> None:
        self.congested, self._piled_up = True, 0

    def resume_writing(self) -> None:
        self.congested = False
        self._loop.call_soon(self._take_turn)

    def _take_turn(self) -> None:
        turn_end = time.monotonic() + TURN_SECONDS
        while not self.transport.is_closing():
            if self.congested or time.monotonic() > turn_end:
                self.transport.pause_reading()
                if not self.congested:
                    self._loop.call_soon(self._take_turn)
                return
            try:
                payload = self._reader.take()
            except CatcronError as error:
                self._refuse(None, error)
                continue
            if payload is None:
                self._caught_up()
                return
            self._receive(payload)

    def _caught_up(self) -> None:
        if not self._input_ended:
            self.transport.resume_reading()
            return
        self.fell_silent()
        if not self._slow:
            self.close()

    def _receive(self, payload: bytes) -> None:
        try:
            message = messages.read_message(payload)
        except CatcronError as error:
            request_id, was_reply = messages.salvage(payload)
            if not was_reply:
                self._refuse(request_id, error)
            elif on_reply := self._awaited.pop(request_id, None):
                on_reply(error)
            return
        if message.method is not None:
            self._serve(message.method, message, len(payload))
        elif message.id is not UNSET and (on_reply := self._awaited.pop(message.id, None)):
            on_reply(message.error.as_error() if message.error else message.result)

    def _serve(self, method: str, message: Message, size: int) -> None:
        try:
            result = self._handler(method, message.params)
            if isinstance(result, Coroutine):
                self._start_slow(result, message.id, size)
            else:
                self._answer(message.id, result)
        except Exception as error:
            self._refuse(message.id, error)

    def _start_slow(
        self, work: Coroutine[Any, Any, object], request_id: Id | UnsetType, size: int
    ) -> None:
        # Refused and not held back, since they may be waiting for replies further down the stream.
        if len(self._slow) >= MAX_SLOW_REQUESTS or sum(self._slow.values()) > MAX_SLOW_BYTES:
            work.close()
            raise CatcronError(
                "limitExceeded", f"{MAX_SLOW_REQUESTS:,} requests or 128 MiB may be under way"
            )
        task = self._loop.create_task(work)
        self._slow[task] = size
        task.add_done_callback(functools.partial(self._end_slow, request_id))

    def _end_slow(self, request_id: Id | UnsetType, task: asyncio.Task[Any]) -> None:
        del self._slow[task]
        if task.cancelled():
            return
        try:
            self._answer(request_id, task.result())
        except Exception as error:
            self._refuse(request_id, error)
        if not self.can_reply and not self._slow:
            self.close()

    def _answer(self, request_id: Id | UnsetType, result: object) -> None:
        if request_id is not UNSET:
            self._write(frames_for_browser(messages.result(request_id, result)))

    def _refuse(self, request_id: Id | UnsetType, error: Exception) -> None:
        if isinstance(error, OSError):
            error = CatcronError("storage", str(error))
        if not isinstance(error, CatcronError):
            log.error("a request failed", exc_info=error)
            error = CatcronError.from_bug(error)
        if request_id is not UNSET:
            self._write(frames_for_browser(messages.failure(request_id, error)))

    def _post(self, payload: bytes) -> None:
        """Send after the present request's answer, in one write with what else is posted."""
        if self.congested:
            self._piled_up += len(payload)
            if self._piled_up > MAX_UNREAD_BYTES and not self.transport.is_closing():
                log.warning("dropped a client that had stopped reading")
                self.transport.abort()
        if not self._outbox:
            self._loop.call_soon(self._flush)
        self._outbox.append(frames_for_browser(payload))

    def _flush(self) -> None:
        posted, self._outbox = self._outbox, []
        self._write(b"".join(posted))

    def _write(self, data: bytes) -> None:
        if not self.transport.is_closing():
            self.transport.write(data)


def _closed() -> CatcronError:
    return CatcronError("disconnected", "the connection closed before an answer came")
