"""`{{input}}`, `{{today}}` and the `{{name}}` of an earlier read, in a step's value or address."""

import re
from collections.abc import Callable, Mapping

BUILT_IN = ("input", "today")
_PLACE = re.compile(r"(\\)?(\{\{\s*([\w.-]+)\s*\}\})")


def names_in(text: str) -> list[str]:
    return [name for backslash, _, name in _PLACE.findall(text) if not backslash]


def literal(text: str) -> str:
    """With a backslash before each placeholder, so that it is typed as it stands."""
    return _PLACE.sub(r"\1\\\2", text)


def filled(text: str, values: Mapping[str, str], escape: Callable[[str], str] = str) -> str:
    """What is put in is not searched again. Raises KeyError."""
    return _PLACE.sub(lambda found: found[2] if found[1] else escape(values[found[3]]), text)
