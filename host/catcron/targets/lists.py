"""Seeing that a part of a page is a list, and which are its items."""

from collections import defaultdict

from catcron.targets import rows
from catcron.targets.page import Page, Thing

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
            inner = [items_in(page, each) if _is_group(each) else None for each in best]
            return [it for each, some in zip(best, inner, strict=True) for it in some or [each]]
        level = [child for child in children if not _is_item(page, child)]
    return [] if part.has_tag(_LISTS) else None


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
