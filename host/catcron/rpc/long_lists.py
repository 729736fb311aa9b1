"""A list of stored JSON values as an answer, without ever holding a long one whole."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from msgspec import Raw

from catcron.rpc import messages
from catcron.rpc.frames import MAX_OUTGOING

T = TypeVar("T")


class LongList(Generic[T]):
    def __init__(self, batches: Iterable[list[bytes]]) -> None:
        """Each batch holds the JSON of at least one item, and is read only when it is needed."""
        self._batches = batches

    def as_answer(self, request_id: messages.Id) -> bytes | Iterator[bytes]:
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
