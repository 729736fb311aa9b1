"""Noticing a change among letters that a page does not encode properly."""

import hashlib
import re
import zlib

from catcron.watch.reading import Reading

# These bytes stand for themselves in every encoding that extends ASCII.
_DELIMITER = "([<>\"'])"
_MARK = re.compile("(?<=\ufffd)[\U00100000-\U0010ffff]{2}")


def with_marks(source: str, content: bytes) -> str:
    """Mark each stretch that could not be decoded with a checksum of its bytes, in private letters.

    The marks that reach the watched text are then those of the watched part alone.
    """
    texts, raws = re.split(_DELIMITER, source), re.split(_DELIMITER.encode(), content)
    if len(texts) != len(raws):
        raws = [b"%d" % zlib.crc32(content)] * len(texts)
    for index, raw in enumerate(raws):
        if "\ufffd" in texts[index]:
            halves = divmod(zlib.crc32(b"".join(raw.split())), 0x10000)
            mark = "".join(chr(0x100000 + half) for half in halves)
            texts[index] = texts[index].replace("\ufffd", f"\ufffd{mark}", 1)
    return "".join(texts)


def without_marks(text: str) -> str:
    return _MARK.sub("", text) if "\ufffd" in text else text


def take_marks(reading: Reading) -> None:
    """Out of its texts, and into its digest."""
    if "\ufffd" in reading.text and (marks := "".join(_MARK.findall(reading.text))):
        reading.bytes_digest = hashlib.sha256(marks.encode()).hexdigest()
    reading.title, reading.text = without_marks(reading.title), without_marks(reading.text)
    for item in reading.items or []:
        item.text = without_marks(item.text)
