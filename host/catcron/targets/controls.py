"""Clues for what a step uses: by its name, in whichever row is first, or by all around it."""

import hashlib
import re
from itertools import islice

from msgspec.structs import replace

from catcron.protocol.errors import clip
from catcron.protocol.targets import Clues
from catcron.targets import clues, lists, marks, rows, words
from catcron.targets.captions import LABELLING
from catcron.targets.gate import Gate
from catcron.targets.marks import of_kind
from catcron.targets.page import Page, Thing
from catcron.targets.roles import is_field

# How many texts around a nameless control must be word for word as they were.
SURROUNDING_TEXTS = 40

# The first of these that a list's controls share is what one is known by.
_IN_EACH_ROW = (("text", "says"), ("column", "label", "test"), ("class", "holds"), ("slot",))
_OF_THE_LIST = ("role", "class", "column", "in", "section", "heading")
_OF_THE_RECORD = ("heading", "section", "card", "before", "after", "link")


def describe(page: Page, thing: Thing) -> Clues:
    if (noted := clues.describe(page, thing, is_control=True)) is None:
        noted = clues.noted(page, thing, is_control=True)
        noted.surroundings = _surroundings(page, thing)
    noted.title = _title(page, thing)
    names = [name for row in noted.rows[-1:] for name in row.names[:1]]
    if names and names[0] != words.plain(noted.title):
        noted.row_title = clues.as_written(page, names[0])
    return noted


def describe_in_first_row(page: Page, thing: Thing) -> Clues | None:
    """None unless it is in the first row of a list, and can be told from the rest of that row."""
    if (row := lists.row_of(page, thing)) is None or not _is_first(page, row):
        return None
    noted = clues.noted(page, thing, is_control=True)
    own = [mark for mark in marks.split(noted.marks) if not _has_number(mark)]
    others = [it for peer in _items(page, row)[1:3] for it in islice(peer.inwards(), 200)]
    shared = [it for it in own if not others or any(marks.has_all(page, o, [it]) for o in others)]
    tiers = ([mark for mark in shared if mark[0] in kinds] for kinds in _IN_EACH_ROW)
    if (key := next(filter(None, tiers), None)) is None:
        return None
    key += [mark for mark in shared if mark[0] == "role" and key[0][0] not in _IN_EACH_ROW[0]]
    noted.keys, noted.in_first_row = [[":".join(mark) for mark in key]], True
    noted.marks = [":".join(it) for it in shared if it in key or it[0] in _OF_THE_LIST]
    is_worded = key[0][0] in _IN_EACH_ROW[0] or not page.text(thing)
    noted.title = _title(page, thing) if is_worded else _caption(page, thing) or "…"
    return noted if fitting(page, noted) == [thing] else None


def is_by_place(noted: Clues) -> bool:
    return noted.in_first_row or noted.surroundings is not None


def fitting(page: Page, noted: Clues) -> list[Thing]:
    """For clues that are `is_by_place`. A step may use the thing only if there is just one."""
    all_marks, gate = marks.split(noted.marks), Gate(page, noted)
    if not noted.in_first_row:
        alike = (it for it in page.things if marks.has_all(page, it, all_marks))
        found = [it for it in alike if _surroundings(page, it) == noted.surroundings]
        return [] if gate.is_another_page() else found
    key, section = marks.split(noted.keys[0]), min(gate.noted["section"], default=None)
    agreement = {
        thing: sum(marks.has_all(page, thing, [mark]) for mark in all_marks)
        for thing in page.things
        if marks.has_all(page, thing, key)
        and gate.has_fitting_role(thing)
        and not gate.is_in_another_section(thing, section)
        and (row := lists.row_of(page, thing))
        and _is_first(page, row)
    }
    best = max(agreement.values(), default=0)
    return [it for it, count in agreement.items() if count == best and 2 * best >= len(all_marks)]


def of_any_record(noted: Clues) -> Clues:
    """Without what ties it to the record that the page was about."""

    def holds(mark: str) -> bool:
        kind, _, value = mark.partition(":")
        is_of_record = _has_number((kind, value)) or value in noted.subject or kind == "link"
        return not (kind in _OF_THE_RECORD and is_of_record)

    keys = [key for key in noted.keys if all(map(holds, key))]
    return replace(noted, subject=[], marks=[*filter(holds, noted.marks)], keys=keys)


def _has_number(mark: tuple[str, str]) -> bool:
    return mark[0] not in ("class", "holds", "slot", "role") and bool(re.search(r"\d", mark[1]))


def _items(page: Page, row: Thing) -> list[Thing]:
    return (row.parent and lists.items_in(page, row.parent)) or []


def _is_first(page: Page, row: Thing) -> bool:
    return _items(page, row)[:1] == [row]


def _surroundings(page: Page, thing: Thing) -> str:
    """Its row is always among them, so that it is never taken for its like in another."""
    boxes = [it for it in thing.outwards() if it.size <= SURROUNDING_TEXTS or rows.is_row(page, it)]
    box = boxes[-1] if boxes else thing
    place = next(at for at, each in enumerate(box.inwards()) if each is thing)
    return hashlib.sha256(repr((place, page.texts[box.start : box.end])).encode()).hexdigest()[:16]


def _caption(page: Page, thing: Thing) -> str:
    said = [it for kind in ("label", "column") for it in sorted(of_kind(page, thing, kind))]
    shown = [it for it in said if it in page.places]
    return clues.as_written(page, shown[0]) if shown else next(iter(said), "")


def _words_beside(page: Page, field: Thing) -> str:
    """In its own box, so that they are not those of the row above."""
    box = next((each for each in field.outwards() if page.text(each)), field)
    sides = (field.start - 1, field.end)
    sides = sides[::-1] if of_kind(page, field, "role") & {"checkbox", "radio"} else sides
    texts = (page.texts[at] for at in sides if box.start <= at < box.end)
    return next((each.rstrip(":： ") for each in texts if 0 < len(each) < 40), "")


def _title(page: Page, thing: Thing) -> str:
    text = "" if is_field(thing) else page.text(thing, 3) or "".join(thing.values("value")[:1])
    written = next(iter(thing.values(*LABELLING, "placeholder")), "")
    caption = _caption(page, thing)
    caption = written if words.label(written) == caption else caption
    others = [*filter(None, [_words_beside(page, thing)])] if is_field(thing) else []
    others += [*thing.values("name", "id"), *sorted(of_kind(page, thing, "class")), thing.tag]
    return clip(" ".join((text or caption or written or others[0]).split()), 60)
