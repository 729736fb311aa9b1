"""What can be said of a thing: its own names, its label, its form and its surroundings."""

import bisect
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from catcron.targets import words
from catcron.targets.page import HEADINGS, Page, Thing

TEST_IDS = ("data-testid", "data-test", "data-test-id", "data-qa", "data-cy", "itemprop")
LABELLING = ("aria-label", "title", "placeholder", "alt")
# The key of a thing that is a whole row.
WHOLE_ROW = "row:itself"
PAGE_END = "∅"
CAPTIONS = ("label", "column", "pair")
PRICE, COUNT = "¤", "#"
# A thing with more texts than this is a part of the page, and no single value.
VALUE_SIZE = 4
CARD_SIZE = 20
LABEL_CHARACTERS = 60

ROLES = {
    **{tag: tag for tag in ["h1", "main", "nav", "table", "time", "img", "form", "pre", "button"]},
    **dict.fromkeys(HEADINGS - {"h1"}, "heading"),
    **dict.fromkeys(["ul", "ol"], "list"),
    **dict.fromkeys(["tr", "li"], "row"),
    **dict.fromkeys(["td", "th"], "cell"),
    "a": "link",
    "summary": "button",
    "select": "combobox",
    "textarea": "textbox",
}
_INPUT_ROLES = {
    **dict.fromkeys(["submit", "button", "reset", "image"], "button"),
    **{kind: kind for kind in ["checkbox", "radio", "file"]},
}
PRESSED = frozenset(["link", "button", "tab", "menuitem", "option"])
FIELDS = frozenset(["textbox", "searchbox", "combobox", "checkbox", "radio", "switch", "file"])
_NAMERS = ("label", "dt", "th", "legend", "caption")
_LANDMARKS = frozenset(["main", "nav", "header", "footer", "aside", "thead", "dialog"])


def is_pressed(thing: Thing) -> bool:
    """A link or a button, as against a field."""
    return thing.control is not None and _role_of(*thing.control[:2]) in PRESSED


def _role_of(tag: str, attributes: dict[str, str | None]) -> str | None:
    if role := attributes.get("role"):
        return role[:30]
    if tag == "input":
        return _INPUT_ROLES.get((attributes.get("type") or "").lower(), "textbox")
    return "textbox" if "contenteditable" in attributes else ROLES.get(tag)


def _role(page: Page, thing: Thing) -> Iterable[str | None]:
    return [_role_of(each.tag, each.attributes) for each in thing.elements]


def _id(page: Page, thing: Thing) -> Iterable[str]:
    return filter(words.is_written, thing.values("id"))


def _test_id(page: Page, thing: Thing) -> Iterable[str]:
    return filter(words.is_written, thing.values(*TEST_IDS))


def _field(page: Page, thing: Thing) -> Iterator[str]:
    attributes = thing.control.attributes if thing.control else {}
    if name := (attributes.get("name") or "").lower().replace("_", "").replace("-", ""):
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


def _label(page: Page, thing: Thing) -> Iterator[str]:
    """What the page itself gives as the thing's name."""
    namers = [page.labels_for.get(name) for name in thing.values("id")]
    namers += [
        page.by_id.get(name) for it in thing.values("aria-labelledby") for name in it.split()
    ]
    names = [page.text(namer) for namer in namers if namer and namer is not thing]
    if is_field(thing):
        names += thing.values(*LABELLING)
        around = islice(thing.outwards(), 1, 3)
        names += [page.text(each) for each in around if each.has_tag(("label",))]
    elif thing.size > 1:
        names += thing.values("aria-label")
        if (first := _outermost(page, thing.start, thing)).size < thing.size and first.has_tag(
            (*HEADINGS, "caption", "legend")
        ):
            names.append(page.texts[thing.start])
    if not any(namers) and (before := _name_before(page, thing)):
        names.append(before)
    return (words.label(name) for name in names if words.has_letters(name))


def _name_before(page: Page, thing: Thing) -> str | None:
    parent, at = thing.parent, thing.start - 1
    if not parent or at < parent.start or not (thing.size or thing.tag in ("td", "dd")):
        return None
    namer = _outermost(page, at, parent)
    if namer.tag in ("tr", "li") and namer is not parent:
        return None
    text = page.texts[at] if namer is parent else page.text(namer)
    if namer.tag == "th" and (thing.tag == "th" or parent.size > thing.size + namer.size):
        return None  # In a wider row, it names the row.
    is_name = text.endswith((":", "：")) or (namer is not parent and namer.has_tag(_NAMERS))
    return (
        text if is_name and len(text) <= LABEL_CHARACTERS and not _has_name(page, thing) else None
    )


def _has_name(page: Page, thing: Thing) -> bool:
    """Then the name before it is that of something which has gone."""
    if not thing.size or thing.size > 3 * VALUE_SIZE:
        return False
    first = page.owners[thing.start]
    is_headed = thing.has_tag(("table",)) or thing.tag in ("td", "dd")
    return not is_headed and (
        first.has_tag(_NAMERS) or page.texts[thing.start].endswith((":", "："))
    )


def _outermost(page: Page, at: int, within: Thing) -> Thing:
    """The child of `within` that has the text, or else `within` itself."""
    return next((each for each in page.owners[at].outwards() if each.parent is within), within)


def _pair(page: Page, thing: Thing) -> Iterator[str]:
    """The only other text in its box, which is most often its caption."""
    parent = thing.parent
    is_value = 0 < thing.size <= VALUE_SIZE and thing.tag not in ("tr", "thead", "tbody")
    if parent and is_value and parent.size == thing.size + 1:
        at = parent.start if parent.start < thing.start else thing.end
        text, owner = page.texts[at], page.owners[at]
        is_peer = owner.tag == thing.tag == "li" or (owner.control and thing.control)
        if len(text) <= LABEL_CHARACTERS and not words.is_figure(text) and not is_peer:
            one = words.label(text).removesuffix("s")
            yield from (one, f"{one}s")  # “1 issue” will be “2 issues”.


def _column(page: Page, thing: Thing) -> Iterator[str]:
    row = thing.parent
    if thing.tag not in ("td", "th") or not row or not row.parent:
        return
    table = next((each for each in row.outwards() if each.has_tag(("table",))), None)
    if table is None:
        return
    if "head" not in table.known:
        head = next((each for each in table.inwards() if each.tag == "tr"), table)
        is_head = sum(cell.tag == "th" for cell in head.children) > 1
        table.known["head"] = head, _spread(head) if is_head else []
    head, names = table.known["head"]
    cells = _spread(row)
    if row is not head and len(cells) == len(names) and cells.count(thing) == 1:
        name = names[cells.index(thing)]
        texts = page.texts[name.start : name.end]
        yield words.label(next(filter(words.has_letters, texts), None) or page.text(name))


def _spread(row: Thing) -> list[Thing]:
    """Its cells, with one place for each column."""
    spans = ((cell, "".join(cell.values("colspan")[:1])[:2]) for cell in row.children)
    return [cell for cell, span in spans for _ in range(int(span) if span.isdecimal() else 1)]


def _shape(page: Page, thing: Thing) -> Iterator[str]:
    if thing.size <= VALUE_SIZE and len(text := page.text(thing)) <= LABEL_CHARACTERS:
        form = words.shape(text)
        if form == f"{PRICE} #" and thing.size > 1:  # Its cents stand apart.
            form = PRICE
        if form:
            yield f"struck {form}" if PRICE in form and page.is_struck(thing) else form


def _columns(page: Page, thing: Thing) -> Iterator[str]:
    if thing.has_tag(("table",)):
        cells = (each for each in islice(thing.inwards(), 100) if each.tag == "th")
        yield from (words.label(page.text(cell)) for cell in cells if not _has_data(cell))


def _holds(page: Page, thing: Thing) -> Iterator[str]:
    """The classes of a part's pieces, or of a control's icon."""
    for child in thing.children[:4]:
        yield from _class(page, child)


def _has_data(cell: Thing) -> bool:
    return cell.parent is not None and any(each.tag == "td" for each in cell.parent.children)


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


def headings_above(page: Page, thing: Thing) -> Iterator[str]:
    """The nearest first."""
    count = bisect.bisect_right(page.headings, thing.start, key=lambda each: each.end)
    for index in reversed(range(count)):
        yield words.label(page.texts[page.headings[index].start])


def _heading(page: Page, thing: Thing) -> Iterable[str]:
    return islice(headings_above(page, thing), 1)


def _card(page: Page, thing: Thing) -> Iterator[str]:
    """The heading with which its own small box starts."""
    for box in takewhile(lambda it: it.parent and it.size <= CARD_SIZE, thing.outwards()):
        if box.start < thing.start and page.owners[box.start].has_tag(HEADINGS - {"h1"}):
            yield words.label(page.texts[box.start])
            return


def as_neighbour(text: str) -> str:
    """A figure is known by its shape, since it will change."""
    return (words.shape(text) or "") if words.is_figure(text) else words.plain(text)


def stands_for_figure(neighbour: str) -> bool:
    return not {PRICE, COUNT, "@"}.isdisjoint(neighbour.split())


def _nearest(page: Page, places: range) -> Iterator[str]:
    yield as_neighbour(next(filter(None, (page.texts[at] for at in places[:3])), "")) or PAGE_END


def _before(page: Page, thing: Thing) -> Iterable[str]:
    return _nearest(page, range(thing.start - 1, -1, -1))


def _after(page: Page, thing: Thing) -> Iterable[str]:
    return _nearest(page, range(thing.end, len(page.texts)))


class Kind(NamedTuple):
    read: Callable[[Page, Thing], Iterable[str | None]]
    # Its share in a candidate's score.
    weight: float


# These say which thing it is.
NAMING = {
    "id": Kind(_id, 3),
    "test": Kind(_test_id, 3),
    "field": Kind(_field, 3),
    "label": Kind(_label, 3),
    "column": Kind(_column, 3),
    "text": Kind(_text, 3),
    "says": Kind(_says, 3),
    "link": Kind(_link, 2.5),
}
# These say what kind of thing it is.
DESCRIBING = {
    "pair": Kind(_pair, 2),
    "class": Kind(_class, 1.5),
    "shape": Kind(_shape, 1.5),
    "columns": Kind(_columns, 4),
    "holds": Kind(_holds, 1),
    "slot": Kind(_slot, 0.5),
    "role": Kind(_role, 1),
}
# These say where it is.
PLACING = {
    "heading": Kind(_heading, 1),
    "card": Kind(_card, 0.5),
    "in": Kind(_inside, 1.5),
    "before": Kind(_before, 1),
    "after": Kind(_after, 1),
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


def is_field(thing: Thing) -> bool:
    return thing.control is not None and not is_pressed(thing)


def split(marks: Iterable[str]) -> list[tuple[str, str]]:
    """Stored marks, as their kinds and values."""
    pairs = (mark.partition(":")[::2] for mark in marks)
    return [(kind, value) for kind, value in pairs if kind in KINDS]


def by_kind(marks: Iterable[str]) -> Marks:
    pairs = split(marks)
    return {kind: frozenset(value for it, value in pairs if it == kind) for kind in KINDS}
