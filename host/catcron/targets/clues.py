"""Noting down a thing, so that it can be found again."""

import re
from functools import partial
from itertools import islice

from catcron.protocol.errors import clip
from catcron.protocol.targets import Clues
from catcron.targets import keys, marks, rows, words
from catcron.targets.keys import Mark
from catcron.targets.marks import KINDS, of_kind
from catcron.targets.matching import Search
from catcron.targets.page import Page, Thing
from catcron.targets.roles import is_field

MOST_OF_A_KIND = 7
MOST_MARKS = 120
MOST_ROWS = 3
MOST_SECTIONS = 30


def describe(page: Page, thing: Thing, is_control: bool = False) -> Clues | None:
    """None if nothing but its position tells it from other things."""
    clues = noted(page, thing, is_control)
    around = list(islice(rows.around(page, thing, is_control), MOST_ROWS))
    if around and _is_one_of_a_kind(page, thing, around[0][0]):
        around = []
    named, own_row = [row for _, row in around], around[0][0] if around else None
    is_layout = own_row and rows.may_be_layout(page, own_row, named[0], thing)
    # A record's menu may be the only one that is open now, and another record's the next time.
    records = [at for at, (row, _) in enumerate(around) if at and _is_record(page, row, thing)]
    least = records[0] + 1 if records and is_control else bool(named)
    if is_layout and least == 1:
        search = Search(page, clues)
        names = filter(keys.is_a_name, marks.split(clues.marks))
        clues.page_keys = [":".join(it) for it in names if _is_only(thing, search, [it])]
    # An outer row is noted only where the inner one is not enough, as it may be mere layout.
    for count in range(least, len(named) + 1):
        clues.rows, clues.keys = named[:count], []
        search = Search(page, clues)
        clues.keys = keys.among(clues, partial(_is_only, thing, search))
        if _is_in_nameless_row(page, thing, is_control):
            clues.keys = [key for key in clues.keys if not keys.counts_rows(key)]
        if own_row is thing and not is_control:
            clues.keys.append([marks.WHOLE_ROW])
        if not is_control and search.with_akin_caption() == [thing]:
            clues.keys.append([marks.AKIN])
        if search.clear_match() is thing:
            return clues
    return None


def _is_record(page: Page, row: Thing, thing: Thing) -> bool:
    """Of a table or a list, and not a group of a menu or a form."""
    inner = next(each for each in thing.outwards() if rows.is_row(page, each))
    is_in_menu = all(page.owners[at].control for at in range(inner.start, inner.end))
    has_own_text = any(not page.owners[at].control for at in range(row.start, row.end))
    return is_in_menu and (row.tag == "tr" or (has_own_text and rows.has_peers(row)))


def _is_one_of_a_kind(page: Page, thing: Thing, row: Thing) -> bool:
    """A form's lines and a dashboard's tiles are alike, but what is in each has its own name."""
    is_tile = row.tag != "li" and of_kind(page, thing, "id")
    if row.tag == "tr" or not rows.has_peers(row) or not (is_field(thing) or is_tile):
        return False
    names = [(kind, it) for kind in ("id", "field") for it in of_kind(page, thing, kind)]
    search = Search(page, Clues(1, "", [], []))
    return any(
        not re.search(r"[\d=]", name[1]) and _is_only(thing, search, [name]) for name in names
    )


def describe_to_ignore(page: Page, thing: Thing) -> Clues | None:
    """If each row of its list has such a thing, as with times, the clues cover them all."""
    return _in_every_row(page, thing) or describe(page, thing)


def is_current(page: Page, thing: Thing, clues: Clues) -> bool:
    names = [row.names for _, row in islice(rows.around(page, thing, clues.is_control), 1)]
    is_same_row = not clues.rows or names == [clues.rows[0].names]
    return is_same_row and noted(page, thing, clues.is_control).marks == clues.marks


def _in_every_row(page: Page, thing: Thing) -> Clues | None:
    clues = noted(page, thing, False)
    clues.in_every_row, search = True, Search(page, clues)
    for row in thing.outwards():
        if row is thing or not row.parent or not rows.is_row(page, row):
            continue

        def is_once_a_row(key: list[Mark], row: Thing = row) -> bool:
            holders = [each for each in search.holders(key) if not each.overlaps(thing)]
            their_rows = [_row_beside(row, each) for each in holders]
            in_list = [each for each in their_rows if each]
            is_alike = all(each.tag == thing.tag for each in holders)
            return is_alike and row not in in_list and 0 < len(in_list) == len(set(in_list))

        clues.keys = [
            key for key in keys.among(clues, is_once_a_row) if keys.can_stand_for_all(key)
        ]
        if clues.keys:
            return clues
    return None


def _row_beside(row: Thing, thing: Thing) -> Thing | None:
    return next((each for each in thing.outwards() if each.parent is row.parent), None)


def place_in_words(page: Page, thing: Thing) -> str:
    """Its row's name, and its label."""
    said = [it for kind in marks.CAPTIONS for it in sorted(of_kind(page, thing, kind))]
    said.sort(key=lambda it: it not in page.places)
    names = [row.names[0] for _, row in islice(rows.around(page, thing, False), 1) if row.names]
    names = names or list(of_kind(page, thing, "heading"))
    return " › ".join(as_written(page, each) for each in dict.fromkeys(names + said[:1]))


def as_written(page: Page, plain: str) -> str:
    places = page.places.get(plain)
    return clip(" ".join(page.texts[places[0]].split()).rstrip(":： "), 60) if places else plain


def noted(page: Page, thing: Thing, is_control: bool) -> Clues:
    own = {
        words.plain(text) for text in page.texts[thing.start : thing.end][:: max(thing.size - 1, 1)]
    }
    # A watched value's own text is what changes, and so is that of a link which shows a count.
    is_count = of_kind(page, thing, "column") and words.COUNT in of_kind(page, thing, "shape")
    own_marks = [
        f"{kind}:{value}"
        for kind in KINDS
        if (is_control and not is_count) or kind not in ("text", "says")
        for value in sorted(of_kind(page, thing, kind))[:MOST_OF_A_KIND]
        if not (kind in ("before", "after") and value in own)
    ]
    text = clip(" ".join(page.text(thing, 3).split()), 60)
    title = text if is_control and text else place_in_words(page, thing) or text
    clues = Clues(
        1,
        title,
        own_marks[:MOST_MARKS],
        [],
        subject=page.subject,
        size=thing.size,
        is_control=is_control,
    )
    above = {name for each in thing.outwards() for name in of_kind(page, each, "section")}
    others = (each for each in page.headings if not thing.holds(each) and _heads_a_section(each))
    names = dict.fromkeys(words.label(page.texts[each.start]) for each in others)
    clues.other_sections = [each for each in names if each not in above][:MOST_SECTIONS]
    return clues


def _heads_a_section(heading: Thing) -> bool:
    """The main heading is over all of them."""
    is_in_row = any(each.tag in ("tr", "li") for each in heading.outwards())
    return not (is_in_row or heading.has_tag(("h1",)))


def _is_only(thing: Thing, search: Search, key: list[Mark]) -> bool:
    return list(islice(search.holders(key), 2)) == [thing]


def _is_in_nameless_row(page: Page, thing: Thing, is_control: bool) -> bool:
    row = next((each for each in thing.outwards() if rows.is_row(page, each)), None)
    return row is not None and rows.describe(page, row, thing, is_control) is None
