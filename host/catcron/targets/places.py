"""Where a thing stands: under which heading, and between which texts."""

import bisect
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

from catcron.targets import words
from catcron.targets.page import HEADINGS, VALUE_SIZE, Page, Thing
from catcron.targets.words import COUNT, PRICE

CARD_SIZE = 20
PAGE_END = "∅"


def headings_above(page: Page, thing: Thing) -> Iterator[str]:
    """The nearest first."""
    count = bisect.bisect_right(page.headings, thing.start, key=lambda each: each.end)
    for index in reversed(range(count)):
        yield words.label(page.texts[page.headings[index].start])


def heading_of(page: Page, thing: Thing) -> Iterable[str]:
    return islice(headings_above(page, thing), 1)


def section_of(page: Page, thing: Thing) -> Iterator[str]:
    """The nearest heading above it that is neither its own row's nor another part's."""
    row = next((each for each in thing.outwards() if each.tag in ("tr", "li")), thing)
    count = bisect.bisect_right(page.headings, row.start, key=lambda each: each.end)
    way_in = {each.parent: each for each in thing.outwards()}
    for heading in page.headings[max(count - 30, 0) : count][::-1]:
        theirs = next(each for each in heading.outwards() if each.parent in way_in)
        mine = way_in[theirs.parent]
        is_peer = (theirs.tag, theirs.values("class")[:1]) == (mine.tag, mine.values("class")[:1])
        is_title = theirs.size <= VALUE_SIZE and _count_headings(theirs) == 1
        if theirs is heading or (is_title and not is_peer):
            yield words.label(page.texts[heading.start])
            return


def _count_headings(thing: Thing) -> int:
    return sum(each.has_tag(HEADINGS) for each in thing.inwards())


def card_of(page: Page, thing: Thing) -> Iterator[str]:
    """The heading with which its own small box starts."""
    for box in takewhile(lambda it: it.parent and it.size <= CARD_SIZE, thing.outwards()):
        if box.start < thing.start and page.owners[box.start].has_tag(HEADINGS - {"h1"}):
            yield words.label(page.texts[box.start])
            return


def as_neighbour(text: str) -> str:
    """A figure is known by its shape, since it will change."""
    return (words.shape(text) or "") if words.is_measure(text) else words.plain(text)


def stands_for_figure(neighbour: str) -> bool:
    return not {PRICE, COUNT, "@"}.isdisjoint(neighbour.split())


def _nearest(page: Page, places: range) -> Iterator[str]:
    yield as_neighbour(next(filter(None, (page.texts[at] for at in places[:3])), "")) or PAGE_END


def before_of(page: Page, thing: Thing) -> Iterable[str]:
    return _nearest(page, range(thing.start - 1, -1, -1))


def after_of(page: Page, thing: Thing) -> Iterable[str]:
    return _nearest(page, range(thing.end, len(page.texts)))
