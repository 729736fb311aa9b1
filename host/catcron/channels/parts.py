"""Splitting a long text to suit a service."""

import bisect
import json
from collections.abc import Callable

MAX_PARTS = 8
CUT = "\n[Cut. The rest is in catcron's dashboard.]"


def _utf8(text: str) -> int:
    return len(text.encode())


def _escaped(text: str) -> int:
    """Its size in Apprise's JSON, where a character outside ASCII takes 6 bytes or 12."""
    return len(json.dumps(text))


Fits = Callable[[str], bool]

# Apprise counts characters, but these services count bytes. Each limit leaves room for the title.
BYTE_LIMITS: dict[str, Fits] = {
    # A push to a phone holds about 4,000. Apprise sends JSON of over 8,000 as an attached file.
    "ntfy": lambda text: _utf8(text) <= 3000 and _escaped(text) <= 6600,
    "Bark": lambda text: _utf8(text) <= 3000,
    # These have the title in the text.
    "WeCom Bot": lambda text: _utf8(text) <= 2048,
    "WeChat (WeCom)": lambda text: _utf8(text) <= 2048,
    # The whole request may have 20,000.
    "DingTalk": lambda text: _escaped(text) <= 17_000,
    "Feishu": lambda text: _escaped(text) <= 17_000,
    "Lark (Feishu)": lambda text: _escaped(text) <= 17_000,
}
_LONGEST_PART = 17_000


def split(text: str, fits: Fits) -> list[str]:
    """At most `MAX_PARTS`. If some text is left out, the last part says so."""
    parts: list[str] = []
    while not fits(text):
        if len(parts) == MAX_PARTS - 1:
            return [*parts, _start(text, lambda start: fits(start + CUT)) + CUT]
        start = _start(text, fits)
        parts.append(start.rstrip())
        text = text[len(start) :].lstrip("\r\n")
    return [part for part in [*parts, text] if part.strip()]


def cut(text: str, part_length: int) -> str:
    """For a service that counts characters, whose text Apprise splits."""
    most = MAX_PARTS * part_length
    return text[: most - len(CUT)] + CUT if 0 < most < len(text) else text


def _start(text: str, fits: Fits) -> str:
    """The longest start that fits, shortened by up to a fifth to end a line, sentence or word."""
    most = bisect.bisect(range(1, _LONGEST_PART), False, key=lambda end: not fits(text[:end]))
    ends = (text.rfind(mark, most * 4 // 5, most) + 1 for mark in "\n。 ")
    return text[: next(filter(None, ends), most)]
