"""Checking `browserHosts` and `browserActs`."""

import re

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.tasks import Options

# A host as people give one: bare, as a wildcard, with a port, or in a whole address.
_TYPED_HOST = re.compile(
    r"(?:(?:https?|\*)://)?(?:\*?\.)?(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))"
    r"(?::\d+)?(?:[/?#].*)?|(?P<bare_ipv6>[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*)"
)


def tidy_browser_options(options: Options) -> None:
    hosts = map(_host, options.browser_hosts or [])
    options.browser_hosts = list(dict.fromkeys(hosts)) or None
    options.browser_acts = options.browser_acts or None


def check_browser_options(options: Options, script_id: str | None) -> None:
    if script_id and options.browser_hosts:
        raise CatcronError("forbidden", "browserHosts: a script's task has those of its @connect")
    if not script_id and options.browser_acts and not options.browser_hosts:
        raise CatcronError("invalidParams", "browserActs: name the sites in browserHosts")


def _host(typed: str) -> str:
    found = _TYPED_HOST.fullmatch(typed.strip().lower())
    try:
        if found and found.lastgroup:
            return found[found.lastgroup].encode("idna").decode().removesuffix(".")
    except UnicodeError:
        pass
    raise CatcronError(
        "invalidParams", f"browserHosts: “{clip(typed)}” is not one host, such as example.com"
    )
