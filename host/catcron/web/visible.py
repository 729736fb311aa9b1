"""The text that a browser would show for an element, with a line for each block."""

import re
from collections.abc import Iterator
from functools import lru_cache

from selectolax.lexbor import LexborNode

from catcron.text import CURRENCY, STRUCK

# Before a control that cannot be used.
DISABLED = "⊘ "

_UNSHOWN = "script style noscript template head title desc defs iframe datalist noembed noframes rp"
_NEVER_SHOWN = set(_UNSHOWN.split())
_BLOCKS = """
    address article aside blockquote br caption center dd dl dt details dialog div fieldset
    figcaption figure footer form header h1 h2 h3 h4 h5 h6 hgroup hr legend li main menu nav ol
    option p pre search section summary table text textarea tr ul
"""
_SPACED = ("button", "select", "img", "input")
_CELLS = ("td", "th")
# What stands on each side of an element's text.
_EDGES = dict.fromkeys(_BLOCKS.split(), "\n") | dict.fromkeys(_SPACED, " ")
_HIDING_STYLE = re.compile(r"(?:^|;)\s*display\s*:\s*none", re.IGNORECASE)
_STRIKING_CLASS = re.compile(
    r"(text-decoration-)?line-through|strike(through)?|(old|was)[-_]price|price[-_]+(old|was)"
)
_NO_WIDTH = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_TWO_DIGITS = re.compile(r"\s*\d\d\s*")
_CENTS_CLASS = re.compile("cents|fraction|decimal", re.IGNORECASE)
_WHOLE_PRICE = re.compile(
    rf"({CURRENCY})?\s*(?<![\d.,])(\d{{1,3}}(?:[.,]\d{{3}})+|\d+)( ?(?:{CURRENCY}))?\Z"
)


def tidy(text: str) -> str:
    """Without blank lines and letters that have no width, and with single spaces."""
    lines = (text if text.isascii() else _NO_WIDTH.sub("", text)).splitlines()
    return "\n".join(" ".join(words) for line in lines if (words := line.split()))


def text_of(root: LexborNode, is_xml: bool = False, is_bare: bool = False) -> str:
    """`is_bare` leaves out what only marks or attributes tell, as release 0.1.0 did."""
    if not is_xml and (root.tag == "meta" or root.tag in _NEVER_SHOWN):
        # Whoever selects such an element means the data in it.
        return tidy(root.attributes.get("content") or root.text())
    parts: list[str] = []
    # For each element that is open: its children still to read, what ends it, whether it keeps
    # its line breaks, and whether it is struck out. A page may be too deep for recursion.
    inside: list[tuple[Iterator[LexborNode], str, bool, bool]] = [(iter([root]), "", is_xml, False)]
    while inside:
        children, end, keeps_lines, was_struck = inside[-1]
        for node in children:
            if node.is_text_node:
                text = node.text_content or ""
                if len(text) < 6 and not (is_xml or is_bare) and _TWO_DIGITS.fullmatch(text):
                    text = _as_cents(parts, node, text)
                parts.append(text if keeps_lines else text.replace("\n", " "))
            elif node.is_element_node:
                tag, attributes = node.tag or "", node.attributes
                if is_xml or not is_hidden(tag, attributes):
                    edge = "\n" if is_xml else _EDGES.get(tag, "")
                    # An empty cell keeps its place, or a mark that moved on would be no change.
                    parts.append(_cell_edge(node) if tag in _CELLS and node is not root else edge)
                    strikes = not (is_xml or is_bare or was_struck) and is_struck(tag, attributes)
                    if attributes:
                        parts.append(_opening(tag, attributes, is_xml, is_bare))
                    if strikes and node.text(strip=True):
                        parts.append(STRUCK)
                        edge = STRUCK + edge
                    is_verbatim = keeps_lines or tag in ("pre", "textarea")
                    inner = node.iter(include_text=True)
                    inside.append((inner, edge, is_verbatim, was_struck or strikes))
                    break
        else:
            parts.append(end)
            inside.pop()
    return tidy("".join(parts))


def is_struck(tag: str, attributes: dict[str, str | None]) -> bool:
    if tag in ("s", "del", "strike"):
        return True
    return bool(attributes) and (
        "line-through" in (attributes.get("style") or "")
        or _is_struck_by_class(attributes.get("class") or "")
    )


@lru_cache(maxsize=4096)
def _is_struck_by_class(classes: str) -> bool:
    return any(map(_STRIKING_CLASS.fullmatch, classes.split()))


def is_hidden(tag: str, attributes: dict[str, str | None]) -> bool:
    return bool(
        tag in _NEVER_SHOWN
        or "hidden" in attributes
        or (tag == "dialog" and "open" not in attributes)
        or ("style" in attributes and _HIDING_STYLE.search(attributes["style"] or ""))
    )


def _opening(tag: str, attributes: dict[str, str | None], is_xml: bool, is_bare: bool) -> str:
    if is_xml and not is_bare:
        return "".join(f"@{name}: {it}\n" for name, it in sorted(attributes.items()) if it)
    is_off = "disabled" in attributes or attributes.get("aria-disabled") == "true"
    return (DISABLED if is_off and not is_bare else "") + _face(tag, attributes)


def _as_cents(parts: list[str], node: LexborNode, digits: str) -> str:
    """Two digits that are raised after a price are its cents, with no point written."""
    holder = node.parent
    if holder is None or node.prev or holder.tag in _EDGES or holder.tag in _CELLS:
        return digits
    is_raised = holder.tag == "sup" or _CENTS_CLASS.search(holder.attributes.get("class") or "")
    before = "".join(parts[-12:])
    found = _WHOLE_PRICE.search(before.rstrip(" ")[-40:] if is_raised else before[-40:])
    # Without a sign of money, it may be a power or a footnote.
    after = (holder.next.text() if holder.next else "").strip()
    if not found or not (found[1] or found[3] or re.match(CURRENCY, after)):
        return digits
    del parts[-12:]
    lead = before.rstrip(" ").removesuffix(found[3] or "").rstrip(" ")
    return f"{lead}{',' if '.' in found[2] else '.'}{digits.strip()}{found[3] or ''}"


def _face(tag: str, attributes: dict[str, str | None]) -> str:
    """What an element shows that is not among its children."""
    if tag == "img":
        return attributes.get("alt") or ""
    if tag == "option":
        return "☑ " if "selected" in attributes else ""
    if tag != "input":
        return ""
    kind = (attributes.get("type") or "").lower()
    if kind in ("checkbox", "radio"):
        return "☑" if "checked" in attributes else "☐"
    if kind in ("hidden", "password"):
        return ""
    return attributes.get("alt" if kind == "image" else "value") or ""


def _cell_edge(cell: LexborNode) -> str:
    before = cell.prev
    while before and not before.is_element_node:
        before = before.prev
    return " | " if before else " "
