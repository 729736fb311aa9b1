"""Checking a `watch`, with no parser of pages for the engine to load."""

import re

from catcron.protocol.addresses import has_login
from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import Why
from catcron.protocol.targets import Target
from catcron.protocol.watch import Condition, ReadAs, Watch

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


def require_address(watch: Watch) -> None:
    if not re.match(r"https?://[^\s/]", watch.url, re.IGNORECASE):
        raise Why.notHttp.error(at="watch.url")


def check_address(watch: Watch) -> None:
    if has_login(watch.url):
        raise CatcronError(
            "invalidParams",
            "watch.url: it may not hold a user name or password: sign in with the browser, and "
            "set `browser`",
        )


def check_watch(watch: Watch) -> None:
    check_address(watch)
    if sum(map(bool, [watch.selector, watch.target, watch.path])) > 1:
        raise Why.onePartOnly.error(at="watch.path" if watch.path else "watch.selector")
    check_target("watch.selector" if watch.selector else "watch.target", watch.part())
    for target in watch.ignored():
        check_target("watch.ignore", target)
    if watch.path:
        _check_path(watch.path)
    if watch.when:
        _check_condition(watch.when, watch.read_as)


def _check_condition(when: Condition, read_as: ReadAs | None) -> None:
    if when == Condition():
        raise Why.noCondition.error(at="watch.when")
    if read_as != "number" and (when.below, when.above, when.change_percent) != (None, None, None):
        raise Why.needsNumber.error(at="watch.as")
    if when.below is not None and when.above is not None and when.below <= when.above:
        raise Why.neverHolds.error(when.below, when.above, at="watch.when.below")


def _check_path(path: str) -> None:
    import jsonpath  # Few have a use for it.

    try:
        jsonpath.compile(path, strict=True)
    except (jsonpath.JSONPathError, RecursionError):
        raise Why.notJsonPath.error(path, at="watch.path") from None


def check_target(option: str, target: Target | None) -> None:
    if selector := target and (target.selector or target.pick):
        _check_selector(option, selector)


def _check_selector(option: str, selector: str) -> None:
    # What nests is replaced by a class, from the inside out, until a flat selector is left.
    flat = _ATTRIBUTE.sub(".x", _STRING.sub("x", _ESCAPE.sub("x", selector)))
    while (flatter := _WITH_ARGUMENT.sub(".x", flat)) != flat:
        flat = flatter
    if not _SELECTOR.fullmatch(flat):
        raise Why.notCss.error(selector, at=option)
