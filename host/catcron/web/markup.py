"""Parsing a page, unless that would take too long or too much memory."""

import html
import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from catcron.protocol.errors import CatcronError, clip
from catcron.retry import within

MAX_DEPTH = 1000
# Each later block may get its own copy of every formatting element that was left open.
MAX_COPIES = 500_000
SECONDS = 15
_CONTAINER = re.compile(
    r"<(/?)(?:div|section|article|blockquote|table|ul|ol|dl)[\s/>]", re.IGNORECASE
)
_FORMATTING_NAMES = "b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u"
_OPENING = re.compile(rf"<(?:{_FORMATTING_NAMES})[\s/>]", re.IGNORECASE)
_FORMATTING = re.compile(rf"<(/?)({_FORMATTING_NAMES}|td|th)(?=[\s/>])[^<>]*", re.IGNORECASE)
# The parser copies no more than this many that have the same attributes.
_COPIES_OF_A_KIND = 3
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)


def parse(source: str) -> LexborHTMLParser:
    _check_depth(source)
    # Most pages would pass even if they closed nothing.
    if len(_OPENING.findall(source)) * source.count("<") > MAX_COPIES:
        _check_copies(source)
    return within(SECONDS, lambda: LexborHTMLParser(source), too_complex())


def parse_xml(source: str) -> LexborHTMLParser:
    """Inside <math>, the parser gives <link>, <title> and <x/> their meaning in XML."""
    return parse("<math>" + _CDATA.sub(lambda found: html.escape(found[1]), source))


def title_of(tree: LexborHTMLParser) -> str:
    title = tree.css_first("head > title")
    return clip(title.text(strip=True), 300) if title else ""


def matches(tree: LexborHTMLParser, selector: str, option: str = "selector") -> list[LexborNode]:
    try:
        return tree.css(selector)
    except SelectolaxError:
        raise CatcronError(
            "invalidParams", f"{option}: “{clip(selector)}” is not CSS that a plain fetch can use"
        ) from None


def ancestors(node: LexborNode) -> list[LexborNode]:
    found = []
    while (parent := node.parent) and parent.is_element_node:
        found.append(node := parent)
    return found


def too_complex() -> CatcronError:
    return CatcronError(
        "limitExceeded",
        f"the page is nested over {MAX_DEPTH:,} levels deep, or takes over {SECONDS} s to read",
    )


def _check_depth(source: str) -> None:
    """A rough count, made first because parsing takes time by the square of the depth."""
    depth = 0
    for tag in _CONTAINER.finditer(source):
        depth = max(depth - 1, 0) if tag[1] else depth + 1
        if depth > 5 * MAX_DEPTH:
            raise too_complex()


def _check_copies(source: str) -> None:
    left_open: list[tuple[str, str]] = []
    kinds: Counter[str] = Counter()
    copies = position = outside_cell = 0
    for tag in _FORMATTING.finditer(source):
        copies += len(left_open) * source.count("<", position, tag.start())
        position, name = tag.end(), tag[2].lower()
        if copies > MAX_COPIES or len(left_open) > MAX_DEPTH:
            break
        if name in ("td", "th"):
            # The end of a cell closes what was opened in it.
            if outside_cell:
                kinds.subtract(kind for _, kind in left_open[outside_cell - 1 :])
                del left_open[outside_cell - 1 :]
            outside_cell = 0 if tag[1] else len(left_open) + 1
        elif tag[1]:
            for index in reversed(range(len(left_open))):
                if left_open[index][0] == name:
                    kinds[left_open.pop(index)[1]] -= 1
                    break
        elif kinds[tag[0]] < _COPIES_OF_A_KIND:
            kinds[tag[0]] += 1
            left_open.append((name, tag[0]))
    if copies + len(left_open) * source.count("<", position) > MAX_COPIES:
        raise CatcronError("limitExceeded", "the page leaves too many tags unclosed to be read")
