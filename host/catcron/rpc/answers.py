"""Turning what a handler gave, or raised, into the answer to its request."""

import logging
from collections.abc import Iterator
from typing import cast

from msgspec import Raw

from catcron.protocol.errors import CatcronError
from catcron.rpc import messages
from catcron.rpc.frames import MAX_OUTGOING
from catcron.rpc.long_lists import LongList
from catcron.rpc.messages import Id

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
