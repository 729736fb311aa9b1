"""A blocking client, for the command line and for workers."""

import itertools
import os
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from catcron.protocol.errors import CatcronError
from catcron.protocol.structs import R, Request, decode
from catcron.rpc import messages
from catcron.rpc.frames import FrameReader, frame
from catcron.rpc.messages import Envelope
from catcron.system import link


class _Chunk(msgspec.Struct):
    data: str
    last: bool


class Client:
    """Talks over a pair of descriptors, which for a socket are the same one."""

    def __init__(self, incoming: int, outgoing: int) -> None:
        self._incoming = incoming
        self._outgoing = outgoing
        self._reader = FrameReader()
        self._ids = itertools.count(1)
        self._set_aside: deque[Envelope] = deque()

    def call(self, method: str, params: object = messages.NO_PARAMS) -> Any:
        """Send a request and return its result. What arrives meanwhile is kept for `receive`."""
        return msgspec.json.decode(self._exchange(method, params))

    def ask(self, request: Request[R]) -> R:
        return request.read_answer(self._exchange(request.wire_name, request))

    def receive(self) -> Envelope:
        return self._set_aside.popleft() if self._set_aside else self._read()

    def send(self, payload: bytes) -> None:
        unsent = memoryview(frame(payload))
        try:
            while unsent:
                unsent = unsent[link.write(self._outgoing, unsent) :]
        except ConnectionError:
            raise _disconnected() from None

    def read_payload(self) -> bytes:
        """The JSON text of the next message, with chunks joined."""
        pieces = []
        while (message := messages.read_message(payload := self._read_frame())).method == "chunk":
            chunk = decode(message.params, _Chunk)
            pieces.append(chunk.data)
            if chunk.last:
                return "".join(pieces).encode()
        return payload

    def _exchange(self, method: str, params: object) -> msgspec.Raw:
        request_id = next(self._ids)
        self.send(messages.request(request_id, method, params))
        while (reply := self._read()).method is not None or reply.id not in (request_id, None):
            self._set_aside.append(reply)
        if reply.error:
            raise reply.error.as_error()
        return reply.result

    def _read(self) -> Envelope:
        return messages.read_message(self.read_payload())

    def _read_frame(self) -> bytes:
        while (payload := self._reader.take()) is None:
            try:
                data = link.read(self._incoming, 1 << 16)
            except ConnectionError:
                raise _disconnected() from None
            if not data:
                raise _disconnected()
            self._reader.feed(data)
        return payload


@contextmanager
def connected() -> Iterator[Client]:
    """A client of the engine, which is started if need be."""
    connection = link.connect_or_start()
    try:
        yield Client(connection, connection)
    finally:
        os.close(connection)


def ask(method: str, params: object = None) -> Any:
    """One request to the engine, on a connection of its own."""
    with connected() as engine:
        return engine.call(method, params or {})


def _disconnected() -> CatcronError:
    return CatcronError("disconnected", "the connection to the engine ended")
