"""Writing CSS for a place on a page, from names that are likely to outlive the next release."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from catcron.targets import words
from catcron.targets.marks import TEST_IDS
from catcron.web.markup import ancestors

# The browser puts this on an element whose content is in a shadow tree or a frame.
OUT_OF_REACH = "data-catcron-inner"
MAX_CHARACTERS = 1000
MOST_ANCHORS = 8

_LANDMARKS = re.compile(r"main|article|aside|nav|header|footer|table|form|time|h[12]|pre|[dou]l")
_NAME = re.compile(r"[^\W\d][\w-]*")


def exactly(top: LexborNode, node: LexborNode) -> str | None:
    """A selector whose only match is the node. None if CSS cannot reach it."""
    outer = _below(top, node)
    if node.mem_id == top.mem_id:
        return "body"
    if any(OUT_OF_REACH in each.attributes for each in outer):
        return None
    if name := _only_name(top, node):
        return name
    anchors = ((each, _only_name(top, each)) for each in islice(outer, MOST_ANCHORS))
    anchor, name = next((pair for pair in anchors if pair[1]), (top, "body"))
    found = f"{name}{_way_in(anchor, node)}"
    return found if len(found) <= MAX_CHARACTERS else None


def in_first_row(top: LexborNode, row: LexborNode, node: LexborNode) -> str | None:
    """A selector whose first match is the same part of whichever row comes first."""
    holder = row.parent and exactly(top, row.parent)
    if not holder or not exactly(top, node):
        return None
    own = next((name for name in _names(row) if name[0] == "." or "*=" in name), "")
    # A table's first row may be its head.
    kind = "tr:has(> td)" if row.tag == "tr" else f"{_tag(row)}{own}"
    found = f"{holder} > {kind}{'' if node.mem_id == row.mem_id else _way_in(row, node)}"
    return found if len(found) <= MAX_CHARACTERS else None


def _way_in(outer: LexborNode, node: LexborNode) -> str:
    if name := _only_name(outer, node):
        return f" {name}"
    return "".join(f" > {_step(each)}" for each in [*reversed(_below(outer, node)), node])


def _below(outer: LexborNode, node: LexborNode) -> list[LexborNode]:
    """What lies between the two, from the inside out."""
    around = ancestors(node)
    ids = [each.mem_id for each in around]
    return around[: ids.index(outer.mem_id)] if outer.mem_id in ids else around


def _step(node: LexborNode) -> str:
    alike = [each.mem_id for each in (node.parent or node).iter() if each.tag == node.tag]
    return f"{_tag(node)}:nth-of-type({alike.index(node.mem_id) + 1})"


def _only_name(outer: LexborNode, node: LexborNode) -> str | None:
    return next(
        (it for it in _names(node) if [each.mem_id for each in outer.css(it)] == [node.mem_id]),
        None,
    )


def _tag(node: LexborNode) -> str:
    return node.tag if node.tag and _NAME.fullmatch(node.tag) else "*"


def _names(node: LexborNode) -> Iterator[str]:
    """What can be said of an element by itself, from the best."""
    attributes = node.attributes
    for attribute in ("id", *TEST_IDS, "name"):
        if _is_usable(value := attributes.get(attribute) or ""):
            yield f"#{value}" if attribute == "id" else f'[{attribute}="{value}"]'
    classes = attributes.get("class") or ""
    for name in words.telling_classes(classes):
        if name not in classes.split() and _NAME.fullmatch(name):
            yield f'[class*="{name}"]'
        elif _is_usable(name):
            yield f".{name}"
    if _LANDMARKS.fullmatch(_tag(node)):
        yield _tag(node)


def _is_usable(name: str) -> bool:
    return bool(_NAME.fullmatch(name)) and words.is_written(name)
