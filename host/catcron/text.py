"""Outside text: fitting it into a model's context, and comparing it."""

import codecs
import html
import re
import unicodedata
import zlib
from collections.abc import Callable
from typing import Any

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.reasons import Why

PART_CHARACTERS = 40_000
# For a class in a pattern: controls beyond ASCII, line separators, and marks that reorder text.
UNSHOWABLE = "\x7f-\x9f\u2028-\u202e\u2066-\u2069"
CURRENCY = (
    r"(?:\b[A-Z]{1,2})?[$€£¥￥₹₩₽₺₫₪฿₱₴円元원]"
    r"|(?<![A-Za-z])(?:USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|INR|SEK|NOK|DKK|PLN|BRL|kr|zł|Kč|Ft|Rs|yen)"
    r"(?![A-Za-z])"
)
# On each side of text that is struck out.
STRUCK = "~~"
_FENCE = re.compile(r"<(?=[\s/]{0,20}untrusted)", re.IGNORECASE)
_WHOLE_FENCE = re.compile(r'<untrusted source="[^"]*">\n(.*)\n</untrusted>', re.DOTALL)


def untrusted(source: str, text: str) -> str:
    """Fence text in, so that it can neither close the fence nor open another."""
    inside = _FENCE.sub("&lt;", text)
    return f'<untrusted source="{clip(html.escape(source), 250)}">\n{inside}\n</untrusted>'


def unfenced(text: str) -> str:
    """What `untrusted` was given, for a reader that is no model."""
    whole = _WHOLE_FENCE.fullmatch(text)
    return whole[1] if whole and not _FENCE.search(whole[1]) else text


def shorten(text: str, length: int) -> str:
    """Cut out the middle, which leaves a fence closed."""
    if len(text) <= length:
        return text
    tail = length // 4
    return f"{text[: length - tail]}[… {len(text) - length:,} characters left out …]{text[-tail:]}"


def part(text: str, offset: int, source: str | None = None) -> str:
    """As much as one tool result holds, and how to get the rest. With a source, it is fenced."""
    end = offset + PART_CHARACTERS
    shown = text[offset:end] or "(empty)"
    more = f"\n{len(text) - end:,} more characters: call again with offset {end}."
    return (untrusted(source, shown) if source else shown) + (more if end < len(text) else "")


def map_strings(value: Any, change: Callable[[str], str]) -> Any:
    """A copy of a JSON value with every string changed."""
    if isinstance(value, dict):
        return {change(name): map_strings(item, change) for name, item in value.items()}
    if isinstance(value, list):
        return [map_strings(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def well_formed(text: str) -> str:
    """Without the lone surrogates that JSON can spell and UTF-8 cannot."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def folded(text: str) -> str:
    """For finding words, whatever their case, width and spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def searchable(text: str) -> str:
    """An index of trigrams cannot find two letters, so each Chinese or Japanese one gets a mate."""
    return re.sub("[\u3040-\u9fff\uac00-\ud7af]", "\\g<0>\x01", folded(text.replace("\0", " ")))


def checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def not_utf8(error: UnicodeDecodeError, file: str) -> CatcronError:
    if error.object.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return Why.isUtf16.error(file)
    return Why.fileNotUtf8.error(file, error.object.count(b"\n", 0, error.start) + 1)
