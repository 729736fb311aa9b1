"""A file's bytes from a request, and into an answer.

This runs on a folder's thread, a piece at a time: one long call would keep the interpreter's lock
from the engine's thread.
"""

import base64
import binascii
import codecs
import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote_to_bytes

import msgspec
from msgspec import Raw

from catcron.protocol.errors import CatcronError

# A multiple of both 3 and 4, so that base64 divides evenly in either direction.
PIECE = 3 * 4 * 4096

# One that names neither a type nor an encoding is taken for text.
_DATA_URL = re.compile(r"data:(?!,)(?:[\w.+-]+/[\w.+-]+)?(?:;[\w-]+=[^;,]*)*(?P<base64>;base64)?,")


def as_bytes(content: str, is_text: bool) -> bytes:
    """Unless it `is_text`, `content` may be a data URL."""
    prefix = _DATA_URL.match(content, 0, 1000)
    if is_text or not prefix:
        return b"".join(content[at : at + PIECE].encode() for at in range(0, len(content), PIECE))
    data = b"".join(_unquoted(content, prefix.end()))
    try:
        return b"".join(_from_base64(data)) if prefix["base64"] else data
    except binascii.Error as error:
        raise CatcronError("invalidParams", f"content: bad base64 in a data URL: {error}") from None


def with_text(answer: msgspec.Struct, data: bytes) -> Raw:
    """The answer as JSON, with the data as its `content`."""
    texts = codecs.iterdecode(_pieces(data), "utf-8", "replace")
    return _with(answer, b"content", (msgspec.json.encode(text)[1:-1] for text in texts))


def with_base64(answer: msgspec.Struct, data: bytes) -> Raw:
    """The answer as JSON, with the data as its `data`."""
    return _with(answer, b"data", map(base64.b64encode, _pieces(data)))


def _with(answer: msgspec.Struct, field: bytes, pieces: Iterable[bytes]) -> Raw:
    before, name, after = msgspec.json.encode(answer).partition(b'"%s":"' % field)
    return Raw(b"".join([before, name, *pieces, after]))


def _pieces(data: bytes) -> Iterator[bytes]:
    return (data[at : at + PIECE] for at in range(0, len(data), PIECE))


def _unquoted(text: str, start: int) -> Iterator[bytes]:
    while start < len(text):
        end = start + PIECE
        if (escape := text.rfind("%", end - 2, end)) >= 0:
            end = escape
        yield unquote_to_bytes(text[start:end])
        start = end


def _from_base64(data: bytes) -> Iterator[bytes]:
    is_padded = False
    for piece in _pieces(data):
        if is_padded:
            raise binascii.Error("Excess data after padding")
        yield base64.b64decode(piece, validate=True)
        is_padded = piece.endswith(b"=")
