"""Turning what a handler gave, or raised, into the answer to its request."""

import itertools
import logging
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar, cast

from msgspec import Raw

from catcron.protocol.errors import CatcronError
from catcron.rpc import messages
from catcron.rpc.frames import MAX_OUTGOING
from catcron.rpc.messages import Id

T = TypeVar("T")

log = logging.getLogger(__name__)


def encode_answer(request_id: Id, result: object) -> bytes | Iterator[bytes]:
    """A long one comes in pieces."""
    try:
        return _encode(request_id, result)
    except Exception as error:
        return _encode(request_id, fit_to_show(error))


def fit_to_show(error: Exception) -> CatcronError:
    if isinstance(error, CatcronError):
        return error
    if isinstance(error, OSError):
        return CatcronError("storage", str(error))
    log.error("a request failed", exc_info=error)
    return CatcronError.from_bug(error)


def _encode(request_id: Id, result: object) -> bytes | Iterator[bytes]:
    if isinstance(result, CatcronError):
        return messages.failure(request_id, result)
    if isinstance(result, LongList):
        return result.as_answer(request_id)
    if isinstance(result, Raw) and len(result) > MAX_OUTGOING:  # Too long to copy in one go.
        opening = messages.result(request_id, Raw(b" ")).removesuffix(b"}")
        return iter([opening, cast(bytes, memoryview(result)), b"}"])
    return messages.result(request_id, result)


class LongList(Generic[T]):
    """Stored JSON values, read a batch at a time as they are sent. No batch is empty."""

    def __init__(self, batches: Iterable[list[bytes]]) -> None:
        self._batches = batches

    def as_answer(self, request_id: Id) -> bytes | Iterator[bytes]:
        """The whole message if it is short, or else its pieces."""
        joined = (b",".join(batch) for batch in self._batches)
        first, size = [], 0
        for piece in joined:
            first.append(piece)
            if (size := size + len(piece)) > MAX_OUTGOING:
                opening = messages.result(request_id, Raw(b"[")).removesuffix(b"}")
                rest = (b"," + piece for piece in joined)
                return itertools.chain([opening + b",".join(first)], rest, [b"]}"])
        return messages.result(request_id, Raw(b"[" + b",".join(first) + b"]"))
