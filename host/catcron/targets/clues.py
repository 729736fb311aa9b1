"""Noting down a thing, so that it can be found again."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from catcron.protocol.errors import clip
from catcron.protocol.targets import Clues
from catcron.targets import marks, rows, words
from catcron.targets.marks import DESCRIBING, KINDS, NAMING, PLACING, of_kind
from catcron.targets.matching import Search
from catcron.targets.page import Page, Thing

MOST_OF_A_KIND = 7
MOST_KEYS = 30
MOST_ROWS = 3

Mark = tuple[str, str]


def describe(page: Page, thing: Thing, is_control: bool = False) -> Clues | None:
    """None if nothing but its position tells it from other things."""
    clues = _noted(page, thing, is_control)
    around = list(islice(rows.around(page, thing, is_control), MOST_ROWS))
    if around and _is_one_of_a_kind(page, thing, around[0][0]):
        around = []
    named, own_row = [row for _, row in around], around[0][0] if around else None
    # An outer row is noted only where the inner one is not enough, as it may be mere layout.
    for count in range(bool(named), len(named) + 1):
        clues.rows, clues.keys = named[:count], []
        search = Search(page, clues)
        clues.keys = _keys(clues, partial(_is_only, thing, search))
        if _is_in_nameless_row(page, thing, is_control):
            clues.keys = [key for key in clues.keys if not _counts_rows(key)]
        if own_row is thing and not is_control:
            clues.keys.append([marks.WHOLE_ROW])
        if search.clear_match() is thing:
            return clues
    return None


def _is_one_of_a_kind(page: Page, thing: Thing, row: Thing) -> bool:
    """A form's lines and a dashboard's tiles are alike, but what is in each has its own name."""
    if row.tag in ("tr", "li") or (not marks.is_field(thing) and not of_kind(page, thing, "id")):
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
    return is_same_row and _noted(page, thing, clues.is_control).marks == clues.marks


def _in_every_row(page: Page, thing: Thing) -> Clues | None:
    clues = _noted(page, thing, False)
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

        clues.keys = [key for key in _keys(clues, is_once_a_row) if _can_stand_for_all(key)]
        if clues.keys:
            return clues
    return None


def _can_stand_for_all(key: list[str]) -> bool:
    """A bare number may be anything, and so may whatever stands in some place."""
    kinds = {kind for kind, value in marks.split(key) if value != "#"}
    return bool(kinds & {"test", "label", "column", "class", "shape"} or "role:time" in key)


def _row_beside(row: Thing, thing: Thing) -> Thing | None:
    return next((each for each in thing.outwards() if each.parent is row.parent), None)


def place_in_words(page: Page, thing: Thing) -> str:
    """Its row's name, and its label."""
    said = [it for kind in marks.CAPTIONS for it in sorted(of_kind(page, thing, kind))]
    said.sort(key=lambda it: it not in page.places)
    names = [row.names[0] for _, row in islice(rows.around(page, thing, False), 1) if row.names]
    names = names or list(of_kind(page, thing, "heading"))
    return " › ".join(_as_written(page, each) for each in dict.fromkeys(names + said[:1]))


def _as_written(page: Page, plain: str) -> str:
    places = page.places.get(plain)
    return clip(" ".join(page.texts[places[0]].split()).rstrip(":： "), 60) if places else plain


def _noted(page: Page, thing: Thing, is_control: bool) -> Clues:
    own = {
        words.plain(text) for text in page.texts[thing.start : thing.end][:: max(thing.size - 1, 1)]
    }
    noted = [
        f"{kind}:{value}"
        for kind in KINDS
        if is_control or kind not in ("text", "says")  # A watched value's own text is what changes.
        for value in sorted(of_kind(page, thing, kind))[:MOST_OF_A_KIND]
        if not (kind in ("before", "after") and value in own)
    ]
    text = clip(" ".join(page.text(thing, 3).split()), 60)
    title = text if is_control and text else place_in_words(page, thing) or text
    return Clues(1, title, noted, [], subject=page.subject, size=thing.size, is_control=is_control)


def _keys(clues: Clues, is_key: Callable[[list[Mark]], bool]) -> list[list[str]]:
    return [[":".join(mark) for mark in key] for key in islice(_sets(clues, is_key), MOST_KEYS)]


def _sets(clues: Clues, is_key: Callable[[list[Mark]], bool]) -> Iterator[list[Mark]]:
    """What a thing is like, or where it stands, makes a key only if it has no name."""
    noted = marks.split(clues.marks)
    own = [mark for mark in noted if mark[0] in NAMING or mark[0] in DESCRIBING]
    own = [mark for mark in own if mark not in (("role", "cell"), ("role", "row"))]
    # Outside a row that is known by its name, a slot would be a bare position.
    own = [mark for mark in own if mark[0] != "slot" or clues.rows]
    places = [mark for mark in noted if mark[0] in PLACING and mark[0] != "card"]
    is_named = False
    for at, mark in enumerate(own):
        if is_named and not _outlasts_a_name(mark):
            continue
        pairs = ([mark, it] for it in [*own[at + 1 :], *places] if _tell_together(mark, it, noted))
        for key in [[mark]] if is_key([mark]) else islice(filter(is_key, pairs), 4):
            is_named = is_named or mark[0] in ("label", "column", "text", "says", "field")
            yield key
    sides = [mark for mark in places if mark[0] in ("before", "after")]
    if not is_named and len(sides) == 2 and any(words.has_letters(it) for _, it in sides):
        yield from filter(is_key, [sides])


def _outlasts_a_name(mark: Mark) -> bool:
    kind, value = mark
    return kind in (*NAMING, "pair", "class", "columns") or (
        kind == "shape" and words.has_letters(value)
    )


def _tell_together(mark: Mark, other: Mark, noted: list[Mark]) -> bool:
    """Not if whatever came next, or was put in between, would have both."""
    kind, value = mark
    if other[0] in ("before", "after"):
        opposite = ("after" if other[0] == "before" else "before", value)
        is_distinct = (
            kind in NAMING or kind == "shape" or value in ("table", "list", "time", "form")
        )
        return (
            is_distinct
            and (words.has_letters(other[1]) or other[1] == value == marks.PRICE)
            and opposite not in noted
        )
    return other[0] != "heading" or ("role", "heading") not in noted


def _is_only(thing: Thing, search: Search, key: list[Mark]) -> bool:
    return list(islice(search.holders(key), 2)) == [thing]


def _is_in_nameless_row(page: Page, thing: Thing, is_control: bool) -> bool:
    row = next((each for each in thing.outwards() if rows.is_row(page, each)), None)
    return row is not None and rows.describe(page, row, thing, is_control) is None


def _counts_rows(key: list[str]) -> bool:
    """“The price after the heading” would be whichever row is first."""
    sides = [value for kind, value in marks.split(key) if kind in ("before", "after")]
    return len(sides) == 1 or not all(map(words.has_letters, sides))
