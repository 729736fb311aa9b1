"""Native-messaging frames: a 32-bit native-order length, then that many bytes of JSON."""

import codecs
import itertools
import struct
from collections.abc import Iterable, Iterator

import msgspec

from catcron.protocol.errors import CatcronError

MAX_INCOMING = 64 * 1024 * 1024
MAX_OUTGOING = 1024 * 1024
# Quoting JSON text as a string at most doubles it.
_CHUNK_BYTES = 500_000
_HEADER = struct.Struct("=I")
_chunk_ids = itertools.count(1)


class FrameReader:
    """Cuts a byte stream into frames, however the bytes arrive."""

    def __init__(self) -> None:
        self._buffer = bytearray()
        self._to_discard = 0

    def feed(self, data: bytes) -> None:
        self._buffer += data

    def take(self) -> bytes | None:
        """The next whole frame. One over the limit raises at its header and is then skipped."""
        if self._to_discard:
            discarded = min(self._to_discard, len(self._buffer))
            del self._buffer[:discarded]
            self._to_discard -= discarded
        if len(self._buffer) < _HEADER.size:
            return None
        (length,) = _HEADER.unpack_from(self._buffer)
        end = _HEADER.size + length
        if length > MAX_INCOMING:
            self._to_discard = end
            raise CatcronError(
                "limitExceeded", f"a frame of {length:,} bytes is over the limit of 64 MiB"
            )
        if len(self._buffer) < end:
            return None
        payload = bytes(memoryview(self._buffer)[_HEADER.size : end])
        del self._buffer[:end]
        return payload


def frame(payload: bytes) -> bytes:
    return _HEADER.pack(len(payload)) + payload


def chunk_frames(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """A message that a browser would refuse as one frame, as a series of `chunk` notifications."""
    chunk_id, decoder = next(_chunk_ids), codecs.getincrementaldecoder("utf-8")()
    parts = (
        memoryview(piece)[start : start + _CHUNK_BYTES]
        for piece in pieces
        for start in range(0, len(piece), _CHUNK_BYTES)
    )
    for part, following in itertools.pairwise(itertools.chain(parts, [None])):
        assert part is not None
        params = {"id": chunk_id, "data": decoder.decode(part), "last": following is None}
        yield frame(msgspec.json.encode({"jsonrpc": "2.0", "method": "chunk", "params": params}))
