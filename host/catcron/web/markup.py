"""Parsing HTML and XML into one kind of tree, which CSS selectors can search."""

import html
from contextlib import suppress
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from catcron.protocol.errors import CatcronError, clip
from catcron.retry import within

MAX_DEPTH = 1000
SECONDS = 15


def parse(source: str) -> LexborHTMLParser:
    """A page that needs too much memory meets the worker's own limit."""
    return within(SECONDS, lambda: LexborHTMLParser(source), too_complex())


def parse_page(source: str) -> LexborHTMLParser:
    """As far as can be told without running its scripts or fetching its style sheets."""
    tree = parse(source)
    if 'id="S:' in source:
        _place_streamed_parts(tree)
    if "line-through" in source:
        _apply_striking_rules(tree)
    return tree


def _place_streamed_parts(tree: LexborHTMLParser) -> None:
    """React sends a slow part late and hidden, and has a script swap it for its stand-in."""
    places = 'template[id^="B:"], template[id^="P:"]'
    for part in reversed(tree.css('[id^="S:"]')):
        number = (part.id or "")[2:]
        place = next((each for each in tree.css(places) if (each.id or "")[2:] == number), None)
        if place is None:
            continue
        depth = int((place.id or "").startswith("B"))
        while depth and (stand_in := place.next):
            if stand_in.is_comment_node:
                depth += {"$": 1, "/": -1}.get((stand_in.html or "")[4:5], 0)
            if depth:
                stand_in.remove(recursive=False)
        for child in list(part.iter(include_text=True)):
            place.insert_before(child)
        part.remove(recursive=False)


def _apply_striking_rules(tree: LexborHTMLParser) -> None:
    for sheet in tree.css("style"):
        for rule in sheet.text().split("}"):
            selector, _, declarations = rule.rpartition("{")
            if "line-through" in declarations:
                with suppress(SelectolaxError):
                    for struck in tree.css(selector.rpartition("{")[2]):
                        style = struck.attributes.get("style") or ""
                        struck.attrs["style"] = f"{style};text-decoration:line-through"


def parse_xml(source: str) -> LexborHTMLParser:
    """Its root is the only child of the body. Faults in it are passed over."""
    from lxml import etree  # Most watches have no use for it.

    tree = LexborHTMLParser("")
    assert tree.body
    inside = [tree.body]
    parser = etree.XMLParser(encoding="utf-8", recover=True, huge_tree=True, resolve_entities=False)
    root = etree.fromstring(source.lstrip().encode() or b" ", parser)
    events = () if root is None else etree.iterwalk(root, ("start", "end", "comment", "pi"))
    for event, element in events:
        text = element.tail
        if event == "start" and not isinstance(element.tag, str):
            text = html.unescape(element.text or "")  # An entity, which may be one of HTML's.
        elif event == "start":
            name = ":".join(filter(None, [element.prefix, str(element.tag).rpartition("}")[2]]))
            inside[-1].insert_child(tree.create_node(name))
            copy = inside[-1].last_child
            assert copy
            for key, value in element.attrib.items():
                copy.attrs[key.rpartition("}")[2]] = value
            inside.append(copy)
            text = element.text
        elif event == "end" and isinstance(element.tag, str):
            inside.pop()
        if text:
            inside[-1].insert_child(text)
    if parser.error_log.filter_types([etree.ErrorTypes.ERR_RESOURCE_LIMIT]):
        raise too_complex()
    return tree


def top_of(tree: LexborHTMLParser) -> LexborNode:
    top = tree.body or tree.root
    assert top
    return top


def title_of(tree: LexborHTMLParser) -> str:
    title = tree.css_first("head > title")
    return clip(title.text(strip=True), 300) if title else ""


def matches(tree: LexborHTMLParser, selector: str) -> list[LexborNode]:
    try:
        return tree.css(selector)
    except SelectolaxError:
        raise CatcronError(
            "invalidParams", f"“{clip(selector)}” is not CSS that a plain fetch can use"
        ) from None


def absolute(base: str, link: str) -> str | None:
    """None unless it is a web address."""
    with suppress(ValueError):
        if (address := urljoin(base, link.strip())).lower().startswith(("http://", "https://")):
            return address
    return None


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
