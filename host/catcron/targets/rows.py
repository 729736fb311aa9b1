"""The rows and cards of lists, and knowing one again by its own text, id or link."""

import bisect
import re
from collections.abc import Iterator
from itertools import islice, takewhile

from catcron.protocol.targets import RowClues
from catcron.targets import words
from catcron.targets.captions import is_of_facts
from catcron.targets.marks import TEST_IDS, of_kind
from catcron.targets.page import HEADINGS, VALUE_SIZE, Page, Thing
from catcron.targets.roles import is_pressed
from catcron.targets.search import linking_to
from catcron.targets.words import COUNT

# Anything larger is a page's layout, whatever its tag.
MAX_TEXTS = 150
MOST_NAMES = 6
MOST_LINKS = 8
# The share of their parts that two boxes must have in common to be of one list.
ALIKE = 0.6

_NEVER_ROWS = frozenset(["td", "th", "dd", "dt", "tbody", "thead", "tfoot"])
_RECORD_ID = re.compile(r"id|data-(\w+-)?(id|key|sku)")
_NUMBERING = re.compile(
    r"\b(id|no|nr|ref|sku|code|order|invoice|ticket|year|build|job)$|(?<!^)number$|^(number|#|№)$"
    r"|番号|编号|单号"
)
# How well a text names its row, from the best.
_CODE, _HEADING, _LINK, _WORDS, _DATE = range(5)


def is_row(page: Page, thing: Thing) -> bool:
    if "is row" not in thing.known:
        is_head = len(thing.children) > 1 and all(each.tag == "th" for each in thing.children)
        thing.known["is row"] = (
            thing.size <= MAX_TEXTS
            and not is_head
            and (
                thing.tag in ("li", "tr")
                or "listitem" in thing.values("role")
                or any(are_alike(page, thing, other) for other in _beside(thing))
            )
        )
    return bool(thing.known["is row"])


def are_alike(page: Page, one: Thing, other: Thing) -> bool:
    if one.tag != other.tag or one.tag in _NEVER_ROWS or min(one.size, other.size) < 2:
        return False
    mine, theirs = _build(one), _build(other)
    if len(mine & theirs) >= ALIKE * len(mine | theirs):
        return True
    # A badge or a second price makes one card longer than the others.
    is_named_alike = of_kind(page, one, "class") & of_kind(page, other, "class")
    return bool(is_named_alike) and len(mine & theirs) >= 0.75 * min(len(mine), len(theirs))


def _build(thing: Thing) -> frozenset[tuple[str, tuple[str, ...]]]:
    if "build" not in thing.known:
        thing.known["build"] = frozenset(
            (each.tag, words.telling_classes(each.attributes.get("class") or "")[:1])
            for inner in islice(thing.inwards(), 20)
            for each in inner.elements
        )
    return thing.known["build"]  # type: ignore[no-any-return]


def _beside(thing: Thing) -> list[Thing]:
    at, all_of_them = thing.place, thing.parent.children if thing.parent else []
    return all_of_them[max(at - 2, 0) : at] + all_of_them[at + 1 : at + 3]


def around(page: Page, thing: Thing, is_control: bool) -> Iterator[tuple[Thing, RowClues]]:
    """The rows that the thing lies in and that have a name, from the inside out."""
    for outer in thing.outwards():
        if is_row(page, outer) and (clues := describe(page, outer, thing, is_control)):
            yield outer, clues


def describe(page: Page, row: Thing, thing: Thing, is_control: bool) -> RowClues | None:
    """None if the row has nothing to be known by, beyond the thing and its label."""
    if len(row.children) > 2 and is_of_facts(row) and thing is not row:
        return None
    is_value = not is_control and thing.size <= VALUE_SIZE and not (thing is row and row.size > 1)
    skipped = range(thing.start, thing.end) if is_value else range(0)
    ranked = sorted(
        (not _is_its_own(page, row, at), rank, at)
        for at in range(row.start, min(row.end, row.start + 40))
        if at not in skipped
        and not _is_in_inner_table(page, row, at)
        and (rank := _rank(page, row, at)) is not None
    )
    names = list(dict.fromkeys(words.plain(page.texts[at]) for *_, at in ranked))[:MOST_NAMES]
    links = dict(islice(_links(page, row), MOST_LINKS))
    is_count = is_value and not links and row.tag != "tr" and COUNT in of_kind(page, thing, "shape")
    labels = of_kind(page, thing, "label") | (of_kind(page, thing, "pair") if is_count else set())
    is_caption = ranked and words.label(page.texts[ranked[0][2]]) in labels
    if is_caption and thing is not row and not (row.tag == "tr" and len(row.children) > 2):
        return None
    clues = RowClues(names, least=len(names), links=links, size=row.size)
    clues.section = min(of_kind(page, row, "section"), default=None)
    if ranked and not ranked[0][0]:
        _, rank, at = ranked[0]
        clues.least = 1 if rank < _WORDS else (len(names) + 1) // 2
        clues.link = _link_at(page, row, at)
        clues.column = min(_column_at(page, at), default=None)
    else:
        clues.link = next((it for it in links.values() if _is_only_link(page, row, it)), None)
    return clues if names or clues.link else None


def may_be_layout(page: Page, row: Thing, clues: RowClues, thing: Thing) -> bool:
    """Menus and bars of buttons are lists too, but a redesign keeps none of their items."""
    own = {words.plain(text) for text in page.texts[thing.start : thing.end]}
    peers = [each for each in _beside(row) if each.size]
    if row.tag == "tr":
        return False
    if not peers:
        is_all_controls = all(page.owners[at].control for at in range(row.start, row.end))
        return is_all_controls or own.issuperset(clues.names)
    is_odd = not any(are_alike(page, row, each) for each in peers)
    others = [name for name in clues.names if name not in own]
    is_shared = all(_count(page.places[name], each) for name in others for each in peers[:1])
    return is_odd or is_shared


def has_peers(row: Thing) -> bool:
    return any(each.tag == row.tag for each in _beside(row))


def _column_at(page: Page, at: int) -> frozenset[str]:
    cell = next((each for each in page.owners[at].outwards() if each.tag in ("td", "th")), None)
    return of_kind(page, cell, "column") if cell else frozenset()


def _is_in_inner_table(page: Page, row: Thing, at: int) -> bool:
    """One with a single row only lays out the outer row's own parts."""
    between = takewhile(lambda each: each is not row, page.owners[at].outwards())
    return any(each.tag == "tr" and has_peers(each) for each in between)


def code_of(page: Page, row: Thing) -> str | None:
    """Such as an order's number, which stays while the rest of its row changes."""
    for at in range(row.start, min(row.end, row.start + 10)):
        if _rank(page, row, at) == _CODE and _is_its_own(page, row, at):
            return words.plain(page.texts[at])
    return None


def _rank(page: Page, row: Thing, at: int) -> int | None:
    text = page.texts[at]
    holders = [each for each in islice(page.owners[at].outwards(), 4) if row.holds(each)]
    is_linked = any(each.has_tag(("a",)) for each in holders)
    if text.rstrip(".").isdecimal():
        return _CODE if _is_its_number(page, row, at, is_linked) else None
    if words.is_code(text, is_first=not any(page.texts[row.start : at])):
        return _CODE
    if words.is_measure(text) or words.without_ages(text) != text:
        return _DATE if words.shape(text) == "@" and words.without_ages(text) == text else None
    is_a_cell = bool(text) and page.owners[at].tag == "td"
    if not (words.has_letters(text) or is_a_cell) or (
        not is_linked and any(it.control for it in holders)
    ):
        return None
    if any(each.has_tag(HEADINGS | {"th"}) for each in holders):
        return _HEADING
    return _LINK if is_linked else _WORDS


def _is_its_number(page: Page, row: Thing, at: int, is_linked: bool) -> bool:
    """A row may also start with its rank, or with a count that changes."""
    text = page.texts[at]
    if any(page.texts[row.start : at]) or len(text) > 20:
        return False
    if is_linked:
        return True
    if row.tag != "tr" or 0 <= int(text.rstrip(".")) - row.place <= 1:
        return False
    cell = next(each for each in page.owners[at].outwards() if row in (each, each.parent))
    if columns := of_kind(page, cell, "column"):
        return any(map(_NUMBERING.search, columns))
    others = (next(filter(None, page.texts[it.start : it.end]), "") for it in _beside(row))
    return len(text) > 3 and all(len(each) == len(text) for each in others)


def _is_its_own(page: Page, row: Thing, at: int) -> bool:
    """No other row of the list has that text."""
    places, whole = page.places[words.plain(page.texts[at])], row.parent or row
    return _count(places, whole) == _count(places, row)


def _count(places: list[int], thing: Thing) -> int:
    return bisect.bisect_left(places, thing.end) - bisect.bisect_left(places, thing.start)


def _link_at(page: Page, row: Thing, at: int) -> str | None:
    holders = (each for each in page.owners[at].outwards() if row.holds(each))
    link = next((it for each in holders for it in of_kind(page, each, "link")), None)
    return link if link and _is_only_link(page, row, link) else None


def _is_only_link(page: Page, row: Thing, link: str) -> bool:
    return all(link not in dict(_links(page, other)).values() for other in _beside(row))


def _links(page: Page, row: Thing) -> Iterator[tuple[str, str]]:
    """Its ids and the targets of its links, each after its words."""
    for element in row.elements:
        for name, value in element.attributes.items():
            if value and _RECORD_ID.fullmatch(name) and _is_record_id(row, name, value):
                yield f"@{name[:50]}", f"@{value[:100]}"
    for thing in islice(row.inwards(), 200):
        if thing.control and is_pressed(thing):
            for link in of_kind(page, thing, "link"):
                yield words.plain(page.text(thing)), link


def _is_record_id(row: Thing, name: str, value: str) -> bool:
    if name in TEST_IDS or any(value in each.values(name) for each in _beside(row)):
        return False
    numbers = re.findall(r"\d{1,18}", value)
    is_place = any(abs(int(number) - row.place) <= 1 for number in numbers)
    # A framework numbers its elements afresh at each load.
    is_kept = name != "id" or (bool(numbers) and words.is_written(value.rstrip("0123456789-_")))
    return is_kept and not is_place


def anchors(page: Page, clues: RowClues) -> list[Thing]:
    """What has the row's name or link now."""
    places = [at for name in clues.names[:1] for at in page.places.get(name, [])]
    # The same word in another column is another row's value, while its own column is there.
    if clues.column in page.places:
        places = [at for at in places if _column_at(page, at) <= {clues.column}]
    found = [page.owners[at] for at in places]
    if link := clues.link:
        found += _with_id(page, link[1:]) if link[0] == "@" else linking_to(page, link)
    return found


def _with_id(page: Page, name: str) -> list[Thing]:
    return [it for it in page.things for each in it.elements if name in each.attributes.values()]


def reach(page: Page, clues: RowClues, anchor: Thing) -> Iterator[Thing]:
    """What the row may be, from the anchor outwards."""
    for outer in anchor.outwards():
        if outer.size > max(3 * clues.size, 30):
            return
        yield outer
        is_of_table = outer.tag == "tr" and has_peers(outer)
        if is_row(page, outer) and (is_of_table or 2 * outer.size > clues.size):
            return
        if outer.size > clues.size:
            return


def agreement(page: Page, clues: RowClues, row: Thing) -> float:
    """How much of what was noted is in this row. 0 if it is another one."""
    there = [_count(page.places.get(name, []), row) > 0 for name in clues.names]
    links: dict[str, set[str]] = {}
    for said, link in _links(page, row):
        links.setdefault(said, set()).add(link)
    has_link = any(clues.link in each for each in links.values())
    if not has_link and not (there and there[0] and sum(there) >= clues.least):
        return 0
    for said, link in clues.links.items():
        if words.is_figure(said) and link != clues.link:
            continue  # Counts change, and one cell's may become another's.
        now = links.get(said, set())
        if link not in now and any(is_sibling(link, it, link == clues.link) for it in now):
            return 0
    return (sum(there) + 2 * has_link) / (len(there) + 2 * bool(clues.link))


def is_sibling(link: str, other: str, is_own: bool) -> bool:
    """The same words lead to the same kind of page, but of another record."""
    if link[0] == "@":
        return True
    mine, theirs = words.ADDRESS_PART.split(link), words.ADDRESS_PART.split(other)
    if len(mine) != len(theirs):
        return False
    # A record's number may be in its address twice, as in `?post=35#35`.
    differing = {pair for pair in zip(mine, theirs, strict=True) if pair[0] != pair[1]}
    return len(differing) == 1 and (is_own or all(map(str.isdecimal, differing.pop())))
