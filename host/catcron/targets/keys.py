"""Choosing which of a thing's marks, alone or in pairs, tell it from everything else."""

from collections.abc import Callable, Iterator
from itertools import islice

from catcron.protocol.targets import Clues
from catcron.targets import marks, words
from catcron.targets.marks import DESCRIBING, NAMING, PLACING
from catcron.targets.page import VALUE_SIZE
from catcron.targets.places import stands_for_figure
from catcron.targets.roles import FIELDS, UNSEEN, WORDLESS
from catcron.targets.words import COUNT, PRICE

MOST_KEYS = 30
MOST_PAIRS = 4

Mark = tuple[str, str]
IsKey = Callable[[list[Mark]], bool]

_SIDES = ("before", "after")
_COMMON_ROLES = ("cell", "row", UNSEEN, WORDLESS)
_NAMES = ("label", "column", "text", "says", "field")


def among(clues: Clues, is_key: IsKey) -> list[list[str]]:
    return [[":".join(mark) for mark in key] for key in islice(_sets(clues, is_key), MOST_KEYS)]


def is_a_name(mark: Mark) -> bool:
    """The words around a figure name it, as in “6 open tickets”."""
    return mark[0] in NAMING or (mark[0] == "shape" and words.has_letters(mark[1]))


def counts_rows(key: list[str]) -> bool:
    """In a row with no name, “the price after the heading” would be whichever row is first."""
    sides = [value for kind, value in marks.split(key) if kind in _SIDES]
    return len(sides) == 1 or any(map(stands_for_figure, sides))


def can_stand_for_all(key: list[str]) -> bool:
    """A bare number may be anything, and so may whatever stands in some place."""
    kinds = {kind for kind, value in marks.split(key) if value != COUNT}
    return bool(kinds & {"test", "label", "column", "class", "shape"} or "role:time" in key)


def _sets(clues: Clues, is_key: IsKey) -> Iterator[list[Mark]]:
    """What a thing is like, or where it stands, makes a key only if it has no name."""
    noted = marks.split(clues.marks)
    own = [mark for mark in noted if mark[0] in NAMING or mark[0] in DESCRIBING]
    own = [(kind, value) for kind, value in own if kind != "role" or value not in _COMMON_ROLES]
    # Outside a row that is known by its name, a slot would be a bare position.
    own = [mark for mark in own if mark[0] != "slot" or clues.rows]
    if clues.size <= VALUE_SIZE and not clues.is_control:  # What a value holds is decoration.
        own = [mark for mark in own if mark[0] != "holds"]
    places = [mark for mark in noted if mark[0] in PLACING and mark[0] not in ("card", "section")]
    is_named = False
    for at, mark in enumerate(own):
        if is_named and not _outlasts_a_name(mark):
            continue
        pairs = ([mark, it] for it in [*own[at + 1 :], *places] if _tell_together(mark, it, noted))
        if is_named and mark[0] == "shape":
            pairs = (each for each in pairs if each[1][0] not in _SIDES)
        for key in [[mark]] if is_key([mark]) else islice(filter(is_key, pairs), MOST_PAIRS):
            is_named = is_named or mark[0] in _NAMES
            yield key
    sides = [mark for mark in places if mark[0] in _SIDES]
    if not is_named and len(sides) == 2 and any(words.has_letters(it) for _, it in sides):
        yield from filter(is_key, [sides])


def _outlasts_a_name(mark: Mark) -> bool:
    kind, value = mark
    is_a_field = kind == "role" and value in FIELDS
    return is_a_name(mark) or kind in ("pair", "class", "columns") or is_a_field


def _tell_together(mark: Mark, other: Mark, noted: list[Mark]) -> bool:
    """Not if whatever came next, or was put in between, would have both."""
    (kind, value), (other_kind, other_value) = mark, other
    if other_kind not in _SIDES:
        return other_kind != "heading" or ("role", "heading") not in noted
    is_distinct = kind in (*NAMING, "shape") or value in ("table", "list", "time", "form")
    is_telling = words.has_letters(other_value) or other_value == value == PRICE
    opposite = ("after" if other_kind == "before" else "before", value)
    return is_distinct and is_telling and opposite not in noted
