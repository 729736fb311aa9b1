"""Reading a JSON reply as data, in which spacing and the order of keys mean nothing."""

import json
import re
from typing import Any

import msgspec

from catcron.protocol.errors import clip
from catcron.protocol.reasons import Why
from catcron.watch.reading import Item
from catcron.web import markup

ITEM_CHARACTERS = 500
_TITLES = ("title", "name", "subject", "label", "text")
_LINKS = ("html_url", "web_url", "permalink", "link", "href", "url")
_IDS = ("id", "uuid", "guid", "key", "sku")
_SELECTS_MANY = re.compile(r"\[\s*[*?]|\.\*|\[[^\]]*:")

_decode = msgspec.json.Decoder(float_hook=lambda it: _whole_if_it_is(float(it))).decode


def parse(source: str) -> Any:
    """UNSET if it is not JSON."""
    try:
        return _decode(source)
    except (msgspec.DecodeError, RecursionError):
        return msgspec.UNSET


def _whole_if_it_is(number: float) -> int | float:
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def select(data: Any, path: str, as_items: bool) -> Any:
    """Several matches give a list."""
    import jsonpath  # It is slow to import.

    found = jsonpath.findall(path, data, strict=True)
    many = _SELECTS_MANY.search(path)
    if as_items and many and not found:
        # An empty list is no fault, as long as the list itself is there.
        holder = path[: many.start()].rstrip(".")
        if "?" in holder or jsonpath.findall(holder, data, strict=True):
            return []
    if not found:
        raise Why.noPathMatch.error(path, at="path")
    return found if len(found) > 1 or (as_items and many) else found[0]


def as_text(data: Any) -> str:
    """With a line for each value, so that each change is told."""
    if isinstance(data, str):
        return data
    return json.dumps(data, ensure_ascii=False, sort_keys=True, indent=0)


def items_of(data: Any, url: str) -> list[Item]:
    if isinstance(data, dict) and not data.keys().isdisjoint([*_IDS, *_TITLES]):
        data = [data]
    elif isinstance(data, dict):
        data = [{"key": key, "value": value} for key, value in data.items()]
    return [_item(each, url) for each in (data if isinstance(data, list) else [data])]


def _item(value: Any, url: str) -> Item:
    def first(names: tuple[str, ...]) -> str | None:
        found = (value.get(name) for name in names) if isinstance(value, dict) else ()
        return next((str(each) for each in found if isinstance(each, str | int)), None)

    text, link = first(_TITLES) or as_text(value), first(_LINKS)
    text = clip(" ".join(text.split()), ITEM_CHARACTERS)
    return Item(text, link and markup.absolute(url, link), first(_IDS))
