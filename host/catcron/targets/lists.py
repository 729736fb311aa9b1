"""Seeing that a part of a page is a list, and which are its items."""

from collections import defaultdict

from catcron.targets import rows
from catcron.targets.marks import of_kind
from catcron.targets.page import VALUE_SIZE, Page, Thing

_LISTS = ("ul", "ol", "table", "tbody")


def items_in(page: Page, part: Thing) -> list[Thing] | None:
    """The alike things that make up most of its text. None if there are none."""
    before = [0]
    for text in page.texts[part.start : part.end]:
        before.append(before[-1] + len(text) + 1)

    def length(things: list[Thing]) -> int:
        return sum(before[it.end - part.start] - before[it.start - part.start] for it in things)

    # Items may stand in groups, as under the headings of days, so cousins count together.
    level = [part]
    while level:
        children = [child for thing in level for child in thing.children if child.size]
        groups = defaultdict(list)
        for child in children:
            if _is_item(page, child):
                groups[child.tag].append(child)
        best = max(groups.values(), key=length, default=[])
        is_list = part.has_tag(_LISTS) and best and best[0].tag in ("li", "tr")
        if best and (is_list or 2 * length(best) >= length([part])):
            best = _with_odd_ones(best)
            inner = [items_in(page, each) if _is_group(each) else None for each in best]
            return [it for each, some in zip(best, inner, strict=True) for it in some or [each]]
        level = [child for child in children if not _is_item(page, child)]
    return [] if part.has_tag(_LISTS) else None


def links_in(part: Thing) -> list[Thing]:
    """A list may have no box for each item, and then its links are its items."""
    links = {thing.values("href")[0]: thing for thing in part.inwards() if thing.values("href")}
    return list(links.values()) if len(links) > 1 else []


def _with_odd_ones(items: list[Thing]) -> list[Thing]:
    """One that is pinned or marked as new is built in another way, and is an item all the same."""
    known, parents = set(items), dict.fromkeys(each.parent for each in items)

    def is_one(thing: Thing) -> bool:
        is_frame = thing.has_tag(("nav", "header", "footer", "form", "thead", "tfoot", "caption"))
        is_head = thing.tag == "tr" and not any(cell.tag == "td" for cell in thing.children)
        return not (is_frame or is_head) and any(each.values("href") for each in thing.inwards())

    siblings = (child for parent in parents if parent for child in parent.children)
    return [each for each in siblings if each in known or (each.size and is_one(each))]


def _is_item(page: Page, thing: Thing) -> bool:
    if thing.tag == "tr":
        return any(cell.tag == "td" and cell.size for cell in thing.children)
    if thing.tag in ("td", "th", "tbody", "thead", "tfoot", "caption"):
        return False
    return thing.tag in ("li", "article") or rows.is_row(page, thing) or _is_one_of_many(thing)


def _is_one_of_many(thing: Thing) -> bool:
    """Lines of one text each, such as links or paragraphs."""
    if thing.tag in ("span", "b", "i", "sup", "small") or not thing.parent:
        return False
    beside = thing.parent.children[max(thing.place - 2, 0) : thing.place + 3]
    return any(
        each is not thing
        and each.size
        and [it.tag for it in each.elements] == [it.tag for it in thing.elements]
        and each.values("class")[:1] == thing.values("class")[:1]
        for each in beside
    )


def _is_group(thing: Thing) -> bool:
    """A heading and a list, and nothing else."""
    lists = [child for child in thing.children if child.has_tag(_LISTS)]
    is_titled = len(lists) == 1 and thing.size == lists[0].size + 1
    return is_titled and thing.tag in ("div", "section") and not thing.children[0].control


def row_of(page: Page, thing: Thing) -> Thing | None:
    """Of a list of records. A line of a table of facts is known by its label instead."""
    for row in thing.outwards():
        if row.parent and rows.is_row(page, row):
            is_fact = thing is not row and of_kind(page, thing, "label") and row.size <= VALUE_SIZE
            if not is_fact and row in (items_in(page, row.parent) or []):
                return row
    return None
