"""`{{input}}`, `{{today}}` and the `{{name}}` of an earlier read, in a step's value or address."""

import re
from collections.abc import Callable, Mapping

BUILT_IN = ("input", "today")
_PLACE = re.compile(r"\{\{\s*([\w.-]+)\s*\}\}")


def names_in(text: str) -> list[str]:
    return _PLACE.findall(text)


def filled(text: str, values: Mapping[str, str], escape: Callable[[str], str] = str) -> str:
    """What is put in is not searched again. Raises KeyError."""
    return _PLACE.sub(lambda found: escape(values[found[1]]), text)
