"""Checking the address and selectors of a `watch`, with no parser for the engine to load."""

import re

from catcron.protocol.addresses import has_login
from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import Why
from catcron.protocol.watch import Watch

_ESCAPE = re.compile(r"\\(?:[0-9a-fA-F]{1,6}\s?|.)", re.DOTALL)
_STRING = re.compile(r"\"[^\"]*\"|'[^']*'")
# Not as one range up to U+10FFFF, which would add 40 ms to the engine's start.
_NAME = r"(?:[-\w]|[^\x00-\x7f])++"
_ATTRIBUTE = re.compile(
    rf"\[\s*(?:\*?\|)?{_NAME}\s*(?:[~|^$*]?=\s*{_NAME}\s*(?:[is]\s*)?)?\]", re.I
)
_WITH_ARGUMENT = re.compile(r":(?:not|is|where|has|lang|dir|state|nth-[a-z-]+)\([^()\[\]]+\)", re.I)
_QUALIFIER = rf"[.#:]{_NAME}"
_COMPOUND = rf"(?>(?:\*\|)?(?:\*|{_NAME})(?:{_QUALIFIER})*|(?:{_QUALIFIER})+)"
_SELECTOR = re.compile(rf"\s*{_COMPOUND}(?>\s*[>+~,]\s*{_COMPOUND}|\s+{_COMPOUND})*\s*")


def check_address(watch: Watch) -> None:
    if has_login(watch.url):
        raise CatcronError(
            "invalidParams",
            "watch.url: it may not hold a user name or password: sign in with the browser, and "
            "set `browser`",
        )


def check_watch(watch: Watch) -> None:
    check_address(watch)
    if watch.selector:
        _check_selector("watch.selector", watch.selector)
    for selector in watch.ignore or []:
        _check_selector("watch.ignore", selector)


def _check_selector(option: str, selector: str) -> None:
    # What nests is replaced by a class, from the inside out, until a flat selector is left.
    flat = _ATTRIBUTE.sub(".x", _STRING.sub("x", _ESCAPE.sub("x", selector)))
    while (flatter := _WITH_ARGUMENT.sub(".x", flat)) != flat:
        flat = flatter
    if not _SELECTOR.fullmatch(flat):
        raise Why.notCss.error(selector, at=option)
