"""Which host an address names, and whether a `@connect` list covers it."""

import re
from collections.abc import Iterable

from catcron.protocol.errors import CatcronError, clip

# No user name, backslash or escape before the path: parsers disagree about the host of those.
_WEB_ADDRESS = re.compile(
    r"https?://(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[^\s/?#@:\\%\[\]]+))(?::\d*)?(?:[/?#]|\Z)",
    re.IGNORECASE,
)


def host_of(url: str) -> str:
    found = _WEB_ADDRESS.match(url)
    try:
        if found:
            host: str = found["ipv6"] or found["name"]
            return host.encode("idna").decode().lower().removesuffix(".")
    except UnicodeError:
        pass
    raise CatcronError("invalidParams", f"url: “{clip(url)}” is not a plain http(s) address")


def covers(allowed: Iterable[str], host: str) -> bool:
    """A domain covers its subdomains, except that a bare `com` does not cover every site."""
    return any(host == name or ("." in name and host.endswith(f".{name}")) for name in allowed)


def has_moved(asked: str, reached: str) -> bool:
    return asked.partition("#")[0].rstrip("/") != reached.partition("#")[0].rstrip("/")
