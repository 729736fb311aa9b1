"""Addresses as people type them, and as they may be shown."""

import ipaddress
import re
import unicodedata

from catcron.protocol.errors import clip
from catcron.protocol.reasons import Why

_ADDRESS = re.compile(r"https?://[^\s/?#@]+[^\s?#]*")
_NEARBY = re.compile(r"[^.]+|.*\.(localhost|local|lan|internal)", re.IGNORECASE)
# A password may hold / ? or # as it was typed, and then stands where the port should be.
_LOGIN = re.compile(r"\A(\w+://)(?:[^/?#]*|[^/?#:\[]*:(?!\d*(?:[/?#]|\Z)).*)@", re.DOTALL)
# Letters and digits mixed at such length are no word, date or number.
_TOKEN = re.compile(
    r"(?<![%a-z\d])(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{16,}|[\da-f-]{36}", re.IGNORECASE
)
_IN_TEXT = re.compile(r"https?://[^\s\"“”<>\\]*[^\s\"“”<>\\.,:;)]", re.IGNORECASE)


def has_login(url: str) -> bool:
    return _LOGIN.match(url) is not None


def without_login(url: str) -> str:
    return _LOGIN.sub(r"\1…@", url)


def shown_address(url: str, length: int = 80) -> str:
    """Fit to quote: without its login, tokens in its path, or values of its query and fragment."""
    place, *tail = re.split("([?#])", without_login(url), maxsplit=1)
    *origin, path = place.split("/", 3)
    if len(origin) == 3:
        place = "/".join([*origin, *("…" if _TOKEN.search(it) else it for it in path.split("/"))])
    if tail and tail[1]:
        names = (re.match(r"[\w.\[\]-]{1,20}=(?=[^=])|", part) for part in tail[1].split("&"))
        tail[1] = "&".join(f"{name[0]}…" for name in names if name)
    return clip(place + "".join(tail), length)


def shown_page(url: str) -> str:
    """As `shown_address`, with no query at all."""
    return shown_address(url.partition("?")[0])


def hide_addresses(text: str) -> str:
    """The text, with each web address in it as `shown_address` gives it."""
    return _IN_TEXT.sub(lambda found: shown_address(found[0], len(text)), text)


def hide_watched(text: str | None, url: str) -> str | None:
    """For what 0.1.0 wrote. It quoted a watched address as it was typed, whole or clipped."""
    for quoted in (url, clip(url)):
        text = text and text.replace(quoted, shown_address(url))
    return text and hide_addresses(text)


def server_address(typed: str, field: str) -> str:
    """With its scheme. One that is left out is http for a server nearby, and otherwise https."""
    if _ADDRESS.fullmatch(typed):
        return typed
    text = unicodedata.normalize("NFKC", typed).strip()
    scheme, has_scheme, rest = text.partition("://")
    if not has_scheme:
        scheme, rest = "http" if _is_nearby(text) else "https", text
    is_one_word = text.isalnum() and text.lower() != "localhost"
    if is_one_word or not _ADDRESS.fullmatch(address := f"{scheme.lower()}://{rest}"):
        shown = shown_address(text)
        raise ValueError(Why.field(field, Why.notServerAddress(shown)))
    return address


def _is_nearby(text: str) -> bool:
    host = re.sub(r":\d*$", "", text.partition("/")[0]).strip("[]")
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return bool(_NEARBY.fullmatch(host))
