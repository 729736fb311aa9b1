"""Keeping known secrets out of text that is shown, stored or sent."""

import html
import re
from collections.abc import Iterable
from urllib.parse import quote, quote_plus

import msgspec

# Hiding a shorter secret would garble ordinary words, and so give it away.
SHORTEST = 4
# How much of a secret that was cut short is still looked for.
LONGEST_CUT = 200
START_CHARACTERS = 100_000


class Redactor:
    """Puts `mark` for each secret, written as it is or as in an address, JSON or a page."""

    def __init__(self, secrets: Iterable[str] = (), mark: str = "[password]") -> None:
        forms = {form for each in secrets if len(each) >= SHORTEST for form in _forms(each)}
        self._forms = sorted(forms, key=len, reverse=True)
        self._mark = mark

    def hide(self, text: str) -> str:
        text = self._hide_whole(text)
        # `clip` may have cut through a secret, as in a long address that an error quotes.
        for form in self._forms:
            if "…" in text and form[:SHORTEST] in text:
                for end in reversed(range(SHORTEST, min(len(form), LONGEST_CUT))):
                    text = text.replace(f"{form[:end]}…", f"{self._mark}…")
        return text

    def start_of(self, text: str) -> str:
        """For text of any length, of which only the start will be kept."""
        start = self._hide_whole(text[:START_CHARACTERS])
        if len(text) <= START_CHARACTERS:
            return start
        # The cut may have left the beginning of a secret.
        return start[: -max(map(len, self._forms), default=1)] + "…"

    def finds(self, text: str) -> bool:
        return self.hide(text) != text

    def _hide_whole(self, text: str) -> str:
        for form in self._forms:
            text = text.replace(form, self._mark)
        return text


def is_placeholder(value: str) -> bool:
    """A short word or number where a key may stand, such as "ollama" or "true", is no secret."""
    return len(value) < 8 and (value.isalpha() or value.isdigit())


def _forms(secret: str) -> list[str]:
    in_json = _escaped(secret)
    # A run's data is searched as JSON text, and a string in it may be JSON itself.
    in_page = html.escape(secret, quote=False)
    return [
        secret,
        in_json,
        _escaped(in_json),
        in_page,
        in_page.replace('"', "&quot;"),
        quote(secret, "!*'()"),
        quote_plus(secret),
        *_card_forms(secret),
    ]


def _card_forms(secret: str) -> list[str]:
    """A page shows a card's number in its own groups."""
    if not re.fullmatch(r"\d{12,19}", digits := re.sub("[ -]", "", secret)):
        return []
    return [gap.join(re.findall(r"\d{1,4}", digits)) for gap in ("", " ", "-", "\xa0")]


def _escaped(text: str) -> str:
    return msgspec.json.encode(text).decode()[1:-1]
