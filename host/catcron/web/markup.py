"""Parsing HTML and XML into one kind of tree, which CSS selectors can search."""

import html
import re
from xml.parsers import expat

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from catcron.protocol.errors import CatcronError, clip
from catcron.retry import within

MAX_DEPTH = 1000
SECONDS = 15
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)


def parse(source: str) -> LexborHTMLParser:
    """A page that needs too much memory meets the worker's own limit."""
    return within(SECONDS, lambda: LexborHTMLParser(source), too_complex())


def parse_xml(source: str) -> LexborHTMLParser:
    tree = LexborHTMLParser("")
    assert tree.body
    inside = [tree.body]

    def start(name: str, attributes: dict[str, str]) -> None:
        inside[-1].insert_child(tree.create_node(name))
        element = inside[-1].last_child  # What was inserted is a copy.
        assert element
        for key, value in attributes.items():
            element.attrs[key] = value
        inside.append(element)

    def add_text(text: str) -> None:
        inside[-1].insert_child(text)

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda name: inside.pop()
    parser.CharacterDataHandler = add_text
    # No DTD is fetched, and those of XHTML and RSS define HTML's entities.
    parser.SkippedEntityHandler = lambda name, _: add_text(html.unescape(f"&{name};"))
    try:
        parser.Parse(source.lstrip(), True)
    except expat.ExpatError:
        return parse_loose_xml(source)
    return tree


def parse_loose_xml(source: str) -> LexborHTMLParser:
    """For XML that is not well-formed. Inside <math>, HTML takes <link> and <x/> as XML does."""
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
