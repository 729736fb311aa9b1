"""The text that a browser would show for an element, with a line for each block."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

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


def tidy(text: str) -> str:
    """Without blank lines, and with single spaces."""
    return "\n".join(" ".join(words) for line in text.splitlines() if (words := line.split()))


def text_of(root: LexborNode, is_xml: bool = False) -> str:
    if not is_xml and (root.tag == "meta" or root.tag in _NEVER_SHOWN):
        # Whoever selects such an element means the data in it.
        return tidy(root.attributes.get("content") or root.text())
    parts: list[str] = []
    # For each element that is open: its children still to read, what ends it, and whether it
    # keeps its line breaks. A page may be nested too deeply for recursion.
    inside: list[tuple[Iterator[LexborNode], str, bool]] = [(iter([root]), "", is_xml)]
    while inside:
        children, end, keeps_lines = inside[-1]
        for node in children:
            if node.is_text_node:
                text = node.text_content or ""
                parts.append(text if keeps_lines else text.replace("\n", " "))
            elif node.is_element_node:
                tag, attributes = node.tag or "", node.attributes
                if is_xml or not is_hidden(tag, attributes):
                    edge = "\n" if is_xml else _EDGES.get(tag, "")
                    # An empty cell keeps its place, or a mark that moved on would be no change.
                    parts.append(_cell_edge(node) if tag in _CELLS and node is not root else edge)
                    if edge and attributes:
                        parts.append(_face(tag, attributes))
                    is_verbatim = keeps_lines or tag in ("pre", "textarea")
                    inside.append((node.iter(include_text=True), edge, is_verbatim))
                    break
        else:
            parts.append(end)
            inside.pop()
    return tidy("".join(parts))


def is_hidden(tag: str, attributes: dict[str, str | None]) -> bool:
    return bool(
        tag in _NEVER_SHOWN
        or "hidden" in attributes
        or (tag == "dialog" and "open" not in attributes)
        or ("style" in attributes and _HIDING_STYLE.search(attributes["style"] or ""))
    )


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
