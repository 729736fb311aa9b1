"""What a connection has yet to send. A long message is made and framed a piece at a time."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator

from catcron.rpc.frames import MAX_OUTGOING, chunk_frames, frame

# A connection is congested while this much of our output is unread, and it is dropped
# if as much again in triggers and notifications piles up behind that.
MAX_UNREAD_BYTES = 8 * 1024 * 1024
TURN_SECONDS = 0.002

log = logging.getLogger(__name__)


class Output:
    def __init__(self, transport: asyncio.Transport, on_drained: Callable[[], None]) -> None:
        transport.set_write_buffer_limits(high=MAX_UNREAD_BYTES)
        self._transport = transport
        self._on_drained = on_drained
        self._loop = asyncio.get_running_loop()
        self._posted: list[bytes] = []
        self._backlog: deque[Iterator[bytes]] = deque()
        self._paused = self._closing = False
        self._piled_up = 0

    @property
    def congested(self) -> bool:
        return self._paused or bool(self._backlog)

    def write(self, payload: bytes) -> None:
        if len(payload) > MAX_OUTGOING:
            self.stream([payload])
        else:
            self._write_frames(frame(payload))

    def stream(self, pieces: Iterable[bytes]) -> None:
        """One message, whose pieces are asked for only as the other side reads."""
        if not self.congested:
            self._loop.call_soon(self._pump)
        self._backlog.append(chunk_frames(pieces))

    def post(self, payload: bytes) -> None:
        """Send after the present request's answer, in one write with what else is posted."""
        if self._paused:
            self._piled_up += len(payload)
            if self._piled_up > MAX_UNREAD_BYTES and not self._transport.is_closing():
                log.warning("dropped a client that had stopped reading")
                self._transport.abort()
        if not self._posted:
            self._loop.call_soon(self.flush)
        self._posted.append(payload)

    def pause(self) -> None:
        self._paused, self._piled_up = True, 0

    def resume(self) -> None:
        self._paused = False
        self._loop.call_soon(self._pump)

    def close(self) -> None:
        """Once all has been sent."""
        self.flush()
        self._closing = True
        if not self._backlog:
            self._transport.close()

    def flush(self) -> None:
        if not self._posted:
            return
        posted, self._posted = self._posted, []
        if all(len(payload) <= MAX_OUTGOING for payload in posted):
            self._write_frames(b"".join(map(frame, posted)))
        else:
            for payload in posted:
                self.write(payload)

    def _write_frames(self, frames: bytes) -> None:
        if self._backlog:
            self._backlog.append(iter([frames]))
        elif frames and not self._transport.is_closing():
            self._transport.write(frames)

    def _pump(self) -> None:
        turn_end = time.monotonic() + TURN_SECONDS
        while self._backlog and not self._paused and not self._transport.is_closing():
            if time.monotonic() > turn_end:
                self._loop.call_soon(self._pump)
                return
            self._write_next()
        if self._closing and not self._backlog:
            self._transport.close()
        elif not self.congested:
            self._on_drained()

    def _write_next(self) -> None:
        try:
            self._transport.write(next(self._backlog[0]))
        except StopIteration:
            self._backlog.popleft()
        except Exception:
            # Half a message has gone, and there is no way to take it back.
            log.exception("a long answer broke off")
            self._transport.abort()
