"""Turning `@match`, `@include` and their opposites into rules that any browser follows."""

import fnmatch
import re
from typing import NamedTuple

from catcron.protocol.host_names import host_name, is_public_suffix
from catcron.protocol.reasons import Why
from catcron.protocol.scripts import Sites

_EVERYWHERE = "*://*/*"
_PATTERN = re.compile(
    r"(?P<scheme>\*|http\*|https?)://"
    r"(?P<host>\*|\[[0-9a-f:]+\]|(?P<subdomains>\*\.)?(?P<name>[\w.-]+?)(?P<any_tld>\.\*|\.tld)?)"
    r"(?::(?P<port>\*|\d+))?(?P<path>/\S*)",
    re.IGNORECASE,
)
# `example.*` is example.com or example.co.jp, but not example.someone-else.com.
_ANY_TLD = r"(?:\.(?:com?|org?|net?|ac|gov?|edu))?\.[a-z]{2,}"
_NAMED_IN_REGEX = re.compile(
    r"/\^https?\??:(?:\\?/){2}(?:\((?:\?:)?www\\\.\)\?)?[\w-]+(?:\\\.[\w-]+)+\\?/(?![?*{])"
)
# A wildcard that comes before the end of the host.
_OPEN_GLOB = re.compile(r"(?=\*|http)(?!(?:\*|https?\*?)://[^*/]+(?:/|\Z))", re.IGNORECASE)


class Rule(NamedTuple):
    regex: str
    pattern: str = _EVERYWHERE


def match_rule(text: str) -> Rule:
    """Read a match pattern. Raises ValueError with the cause."""
    parts = _PATTERN.fullmatch(_EVERYWHERE if text in ("<all_urls>", "*") else text)
    if not parts:
        raise ValueError(Why.badMatchPattern())
    scheme = "*" if "*" in parts["scheme"] else parts["scheme"].lower()
    if parts["name"]:
        name = host_name(parts["name"])
        host = f"{'*.' if parts['subdomains'] else ''}{name}"
        host_regex = (r"(?:[^/]+\.)?" if parts["subdomains"] else "") + _literal(name)
        host_regex += _ANY_TLD if parts["any_tld"] else ""
    else:
        host = parts["host"].lower()
        host_regex = "[^/]+" if host == "*" else _literal(host)
    port = parts["port"] or "*"
    # A browser leaves the default port out of an address.
    port_regex = r"(?::\d+)?" if port == "*" else f"(?::{port}){'?' * (port in ('80', '443'))}"
    path = _as_browsers_write(parts["path"])
    regex = f"^{scheme.replace('*', 'https?')}://{host_regex}{port_regex}{_wildcards(path)}$"
    return Rule(regex, f"{scheme}://{'*' if parts['any_tld'] else host}{path.partition('#')[0]}")


def include_rule(text: str) -> Rule:
    """Read a glob, or a regular expression between slashes. Raises ValueError with the cause."""
    if expression := re.fullmatch(r"/(.+)/i?", text):
        return Rule(expression[1])
    if not re.match(r"\*|https?(\*|:)", text, re.IGNORECASE):
        raise ValueError("it can match no address, because it does not start with http or *")
    if _PATTERN.fullmatch(text):
        # Read as a glob, https://*.example.com/* would also match https://other.org/?.example.com/.
        return match_rule(text)
    return Rule(f"^{_wildcards(_as_browsers_write(text))}/?$")


def is_any_site(text: str) -> bool:
    """Whether a `@match` or `@include` leaves the host open. When in doubt, it does."""
    if parts := _PATTERN.fullmatch(text):
        has_subdomains = parts["subdomains"] and not parts["any_tld"]
        return parts["host"] == "*" or bool(has_subdomains and _is_shared(parts["name"]))
    if re.fullmatch(r"/.+/i?", text):
        return "|" in text or not _NAMED_IN_REGEX.match(text)
    return text == "<all_urls>" or bool(_OPEN_GLOB.match(text))


def combine(included: list[Rule], excluded: list[Rule]) -> Sites:
    return Sites(
        patterns=sorted({rule.pattern for rule in included}),
        include=[rule.regex for rule in included],
        exclude=[rule.regex for rule in excluded],
    )


def may_be_injected(sites: Sites, url: str) -> bool:
    """Roughly what the browser decides from the patterns."""
    portless = re.sub(r"^(\w+://[^/]*?):\d+/", r"\1/", url)
    patterns = [*sites.patterns, *(pattern.replace("://*.", "://") for pattern in sites.patterns)]
    return any(fnmatch.fnmatchcase(portless, pattern) for pattern in patterns)


def _is_shared(name: str) -> bool:
    try:
        return is_public_suffix(host_name(name))
    except ValueError:
        return False  # The rule is ignored.


def _as_browsers_write(text: str) -> str:
    """With other scripts' letters percent-encoded."""
    return "".join(
        letter if letter.isascii() else "".join(f"%{byte:02X}" for byte in letter.encode())
        for letter in text
    )


def _wildcards(text: str) -> str:
    return ".*".join(map(_literal, re.split(r"\*+", text)))


def _literal(text: str) -> str:
    return re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", text)
