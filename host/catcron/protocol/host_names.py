"""Host names, in the ASCII form that a browser gives them, and which of them are no one site."""

import functools
import re

import idna
from publicsuffixlist import PublicSuffixList

from catcron.protocol.reasons import Why

_IPV6 = re.compile(r"\[?([0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*)\]?", re.IGNORECASE)
_LONGEST_LABEL = 63
_LABEL = re.compile(f"[a-z0-9_-]{{1,{_LONGEST_LABEL}}}")
# Bare, as a wildcard, with a port, or in a whole address.
_TYPED = re.compile(r"(?:[a-z*]+://)?(?:\*?\.)?(\[.*?\]|[^:/?#]*)(?::\d*)?(?:[/?#].*)?")


def host_name(text: str) -> str:
    """Without a final dot, or an IPv6 address's brackets. Raises ValueError."""
    if address := _IPV6.fullmatch(text):
        return address[1].lower()
    # Not `idna.encode`, which refuses what browsers take: underscores, `ab--c` and emoji.
    mapped = idna.uts46_remap(text, std3_rules=False).removesuffix(".")
    labels = [_in_ascii(label) for label in mapped.split(".")]
    if not all(map(_LABEL.fullmatch, labels)):
        raise ValueError(Why.notAHost())
    return ".".join(labels)


def typed_host(typed: str) -> str:
    """The host in what people write for one, such as `*.example.com` or a page's address."""
    text = typed.strip().lower()
    found = _TYPED.fullmatch(text)
    return host_name(found[1] if found else text)


@functools.lru_cache(maxsize=4096)
def is_public_suffix(host: str) -> bool:
    """Whether anyone can have a site under it, as under `com`, `co.uk` and `github.io`."""
    labels = [
        idna.decode(label, display=True) if label.startswith("xn--") else label
        for label in host.split(".")
    ]
    return _suffixes().is_public(".".join(labels))


def site_of(host: str) -> str:
    """The domain that one owner has, of which the host may be a subdomain."""
    return _suffixes().privatesuffix(host, accept_unknown=not host[-1:].isdigit()) or host


def _in_ascii(label: str) -> str:
    """One that is too long is left as it is, since encoding it would be slow."""
    if label.isascii() or len(label) > _LONGEST_LABEL:
        return label
    return f"xn--{label.encode('punycode').decode()}"


@functools.cache
def _suffixes() -> PublicSuffixList:
    # Encoding each of the list's names would hold up the engine, so hosts are decoded instead.
    # A single word that is not listed, such as `localhost`, is one machine.
    return PublicSuffixList(accept_unknown=False, accept_encoded_idn=False)
