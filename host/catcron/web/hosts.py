"""Which host an address names, and whether a `@connect` list covers it."""

import re
from collections.abc import Iterable
from contextlib import suppress

from catcron.protocol.host_names import host_name
from catcron.protocol.reasons import Why

# No user name, backslash or escape before the path: parsers disagree about the host of those.
_WEB_ADDRESS = re.compile(
    r"https?://(\[[0-9a-f:.]+\]|[^\s/?#@:\\%\[\]]+)(?::\d*)?(?:[/?#]|\Z)", re.IGNORECASE
)


def host_of(url: str) -> str:
    if found := _WEB_ADDRESS.match(url):
        with suppress(ValueError):
            return host_name(found[1])
    raise Why.notPlainAddress.error(url, at="url")


def covers(allowed: Iterable[str], host: str) -> bool:
    """A domain covers its subdomains, except that a bare `com` does not cover every site."""
    return any(host == name or ("." in name and host.endswith(f".{name}")) for name in allowed)


def has_moved(asked: str, reached: str) -> bool:
    return asked.partition("#")[0].rstrip("/") != reached.partition("#")[0].rstrip("/")
