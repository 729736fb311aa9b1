"""The text that a browser would show for an element, with a line for each block."""

import re

from selectolax.lexbor import LexborNode

_NEVER_SHOWN = re.compile(
    "script|style|noscript|template|head|title|desc|defs|iframe|datalist|noembed|noframes|rp"
)
_BLOCK = re.compile(
    "address|article|aside|blockquote|br|caption|center|d[dlt]|details|dialog|div|fieldset"
    "|figcaption|figure|footer|form|h[1-6r]|header|hgroup|legend|li|main|menu|nav|[ou]l|option"
    "|p|pre|search|section|summary|table|text|textarea|tr"
)
_SET_APART = ("td", "th", "button", "select", "img", "input")
_HIDING_STYLE = re.compile(r"(?:^|;)\s*display\s*:\s*none", re.IGNORECASE)
_LINE_BREAKS = str.maketrans("\n\r", "  ")


def tidy(text: str) -> str:
    """Without blank lines, and with single spaces."""
    return "\n".join(" ".join(words) for line in text.splitlines() if (words := line.split()))


def text_of(root: LexborNode, is_xml: bool = False) -> str:
    if not is_xml and (root.tag == "meta" or _NEVER_SHOWN.fullmatch(root.tag or "")):
        # Whoever selects such an element means the data in it.
        return tidy(root.attributes.get("content") or root.text())
    parts: list[str] = []
    # Nodes still to read, each with whether it keeps its line breaks, and the marks that end them.
    ahead: list[tuple[LexborNode, bool] | str] = [(root, is_xml)]
    while ahead:
        if isinstance(item := ahead.pop(), str):
            parts.append(item)
            continue
        node, keeps_lines = item
        if (text := node.text_content) is not None:
            parts.append(text if keeps_lines else text.translate(_LINE_BREAKS))
        elif node.is_element_node:
            tag, attributes = node.tag or "", node.attributes
            if not is_xml and is_hidden(tag, attributes):
                continue
            edge = "\n" if is_xml or _BLOCK.fullmatch(tag) else " " if tag in _SET_APART else ""
            parts.append(edge + _face(tag, attributes))
            # An empty cell keeps its place, or a mark that moved to the next would be no change.
            ahead.append(" | " if tag in ("td", "th") and _has_next_cell(node) else edge)
            keeps_lines |= tag in ("pre", "textarea")
            ahead += [(child, keeps_lines) for child in node.iter(include_text=True)][::-1]
    return tidy("".join(parts))


def is_hidden(tag: str, attributes: dict[str, str | None]) -> bool:
    return bool(
        _NEVER_SHOWN.fullmatch(tag)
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


def _has_next_cell(cell: LexborNode) -> bool:
    after = cell.next
    while after and not after.is_element_node:
        after = after.next
    return after is not None
