"""What can be noted of a thing, by kind, and what each kind weighs."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from catcron.targets import captions, places, roles, words
from catcron.targets.captions import LABEL_CHARACTERS, LABELLING
from catcron.targets.page import VALUE_SIZE, Page, Thing
from catcron.targets.roles import is_pressed
from catcron.targets.words import PRICE

TEST_IDS = ("data-testid", "data-test", "data-test-id", "data-qa", "data-cy", "itemprop")
# The keys of a thing that is a whole row, and of one whose caption was like no other.
WHOLE_ROW, AKIN = "row:itself", "caption:akin"
CAPTIONS = ("label", "column", "pair")
_LANDMARKS = frozenset(["main", "nav", "header", "footer", "aside", "thead", "dialog"])


def _id(page: Page, thing: Thing) -> Iterable[str]:
    return filter(words.is_written, thing.values("id"))


def _test_id(page: Page, thing: Thing) -> Iterable[str]:
    return filter(words.is_written, thing.values(*TEST_IDS))


def _field(page: Page, thing: Thing) -> Iterator[str]:
    attributes = thing.control.attributes if thing.control else {}
    name = (attributes.get("name") or "").lower().replace("_", "").replace("-", "")
    if len(name) > 1:  # Every search field is `q`.
        # Boxes and buttons share a name, and differ in their value.
        is_shared = attributes.get("type") in ("checkbox", "radio") or thing.has_tag(("button",))
        value = attributes.get("value") if is_shared else None
        yield name[:100] if value in (None, "", "on") else f"{name}={value}"[:100]


def _class(page: Page, thing: Thing) -> Iterator[str]:
    for classes in thing.values("class"):
        yield from words.telling_classes(classes)
    yield from (each.tag for each in thing.elements if "-" in each.tag)


def _link(page: Page, thing: Thing) -> Iterable[str | None]:
    return [words.address(href, page.url) for href in thing.values("href")]


def _text(page: Page, thing: Thing) -> Iterable[str]:
    """What a link or a button says."""
    return _words_of(page, thing) if is_pressed(thing) else ()


def _says(page: Page, thing: Thing) -> Iterable[str]:
    """A script may make a control of any element."""
    return _words_of(page, thing) if not thing.control and 0 < thing.size <= VALUE_SIZE else ()


def _words_of(page: Page, thing: Thing) -> Iterator[str]:
    texts = [text for text in page.texts[thing.start : thing.start + min(thing.size, 6)] if text]
    said = " ".join([text for text in texts if not text.isdigit()] or texts)
    said = said or " ".join(thing.values("value")[:1])
    icons = [it for each in thing.children[:3] for it in each.values(*LABELLING)] * (not said)
    yield words.plain(said)
    yield from map(words.label, [said, *thing.values(*LABELLING), *icons])


def _shape(page: Page, thing: Thing) -> Iterator[str]:
    if thing.size <= VALUE_SIZE and len(text := page.text(thing)) <= LABEL_CHARACTERS:
        form = words.shape(text)
        if form == f"{PRICE} #" and thing.size > 1:  # Its cents stand apart.
            form = PRICE
        if form:
            yield f"struck {form}" if PRICE in form and page.is_struck(thing) else form


def _holds(page: Page, thing: Thing) -> Iterator[str]:
    """The classes of a part's pieces, or of a control's icon."""
    for child in thing.children[:4]:
        yield from _class(page, child)


def _slot(page: Page, thing: Thing) -> Iterator[str]:
    """Which of its box's pieces it is. That holds only while the box has the very same ones."""
    if (
        thing.parent
        and len(pieces := thing.parent.children) <= 20
        and thing.tag not in ("li", "tr")
    ):
        yield f"{thing.place} of {' '.join(each.tag[:15] for each in pieces)}"


def _inside(page: Page, thing: Thing) -> Iterator[str]:
    for depth, outer in enumerate(islice(thing.outwards(), 1, 9)):
        yield from (f"#{name}" for kind in ("id", "test") for name in of_kind(page, outer, kind))
        yield from (each.tag for each in outer.elements if each.tag in _LANDMARKS)
        if depth < 3 and outer.parent:
            yield from (f".{name}" for name in of_kind(page, outer, "class"))
            yield from of_kind(page, outer, "label") | of_kind(page, outer, "column")


class Kind(NamedTuple):
    read: Callable[[Page, Thing], Iterable[str | None]]
    # Its share in a candidate's score.
    weight: float


# These say which thing it is.
NAMING = {
    "id": Kind(_id, 3),
    "test": Kind(_test_id, 3),
    "field": Kind(_field, 3),
    "label": Kind(captions.label_of, 3),
    "column": Kind(captions.column_of, 3),
    "text": Kind(_text, 3),
    "says": Kind(_says, 3),
    "link": Kind(_link, 2.5),
}
# These say what kind of thing it is.
DESCRIBING = {
    "pair": Kind(captions.pair_of, 2),
    "class": Kind(_class, 1.5),
    "shape": Kind(_shape, 1.5),
    "columns": Kind(captions.columns_of, 4),
    "holds": Kind(_holds, 1),
    "slot": Kind(_slot, 0.5),
    "role": Kind(roles.role_of, 1),
}
# These say where it is.
PLACING = {
    "heading": Kind(places.heading_of, 1),
    "section": Kind(places.section_of, 0.5),
    "card": Kind(places.card_of, 0.5),
    "in": Kind(_inside, 1.5),
    "before": Kind(places.before_of, 1),
    "after": Kind(places.after_of, 1),
}
KINDS = NAMING | DESCRIBING | PLACING
# A site gives these to one thing on purpose, so they outweigh a label that has been reworded.
GIVEN = frozenset(["id", "test", "field"])

Marks = dict[str, frozenset[str]]


def of_kind(page: Page, thing: Thing, kind: str) -> frozenset[str]:
    if (found := thing.known.get(kind)) is None:
        found = thing.known[kind] = frozenset(filter(None, KINDS[kind].read(page, thing)))
    return found


def has_all(page: Page, thing: Thing, marks: Iterable[tuple[str, str]]) -> bool:
    return all(value in of_like_kinds(page, thing, kind) for kind, value in marks)


def of_like_kinds(page: Page, thing: Thing, kind: str) -> frozenset[str]:
    """A redesign turns a column's name into a label, and a label into a caption."""
    if kind == "says":
        return of_kind(page, thing, kind) | of_kind(page, thing, "text")
    if kind not in CAPTIONS:
        return of_kind(page, thing, kind)
    return frozenset().union(*(of_kind(page, thing, each) for each in CAPTIONS))


def split(marks: Iterable[str]) -> list[tuple[str, str]]:
    """Stored marks, as their kinds and values."""
    pairs = (mark.partition(":")[::2] for mark in marks)
    return [(kind, value) for kind, value in pairs if kind in KINDS]


def by_kind(marks: Iterable[str]) -> Marks:
    pairs = split(marks)
    return {kind: frozenset(value for it, value in pairs if it == kind) for kind in KINDS}
