"""A server's address, as people type it."""

import ipaddress
import re
import unicodedata

from catcron.protocol.errors import clip

_ADDRESS = re.compile(r"https?://[^\s/?#@]+[^\s?#]*")
_NEARBY = re.compile(r"[^.]+|.*\.(localhost|local|lan|internal)", re.IGNORECASE)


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
        # What follows a question mark is often a key.
        shown = clip(re.sub(r"\?.*", "?…", text))
        raise ValueError(
            f"{field}: “{shown}” is not a server's address, such as http://localhost:8080 "
            "(with no space, ? or #)"
        )
    return address


def _is_nearby(text: str) -> bool:
    host = re.sub(r":\d*$", "", text.partition("/")[0]).strip("[]")
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return bool(_NEARBY.fullmatch(host))
