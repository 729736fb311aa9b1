"""The things that may have a mark, found without working out the marks of all the others."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from catcron.targets import words
from catcron.targets.captions import LABELLING
from catcron.targets.marks import CAPTIONS, TEST_IDS, of_kind
from catcron.targets.page import VALUE_SIZE, Page, Thing
from catcron.targets.places import PAGE_END, stands_for_figure
from catcron.targets.roles import ROLES

_ATTRIBUTES = {"id": ("id",), "test": TEST_IDS, "field": ("name",)}
# Labels are found by these, or by their words.
_LABELLED = ("aria-labelledby", "id", "value", *LABELLING)
# From the kind that narrows the search most cheaply.
_ORDER = ["id", "test", "field", "link", "before", "after", "heading", "class", "text", "label"]


def near(page: Page, key: list[tuple[str, str]]) -> Iterable[Thing]:
    """All that have the key's marks, and perhaps some others."""
    kind, value = min(key, key=_cost)
    if (name := f"{kind}:{value}") not in page.known:
        page.known[name] = list(dict.fromkeys(_near(page, kind, value)))
    return page.known[name]  # type: ignore[no-any-return]


def _cost(mark: tuple[str, str]) -> int:
    kind, value = mark
    if kind == "in" and value[:1] in ("#", "."):
        return _ORDER.index("class")
    if kind in ("in", "holds") or (kind in ("before", "after") and not _is_words(value)):
        return len(_ORDER) + 1
    return _ORDER.index(kind) if kind in _ORDER else len(_ORDER)


def _is_words(neighbour: str) -> bool:
    return neighbour != PAGE_END and not stands_for_figure(neighbour)


def _near(page: Page, kind: str, value: str) -> Iterable[Thing]:
    if kind in _ATTRIBUTES:
        return _with_any(page, _ATTRIBUTES[kind])
    if kind == "class":
        tagged = page.by_tag.get(value, [])
        return [*tagged, *(it for it, said in page.with_attribute("class") if value in said)]
    if kind == "columns":
        return page.by_tag.get("table", [])
    if kind == "link":
        return linking_to(page, value)
    if kind == "role":
        tags = [tag for tag, role in ROLES.items() if role == value] + ["input"]
        tagged = [thing for tag in tags for thing in page.by_tag.get(tag, [])]
        return [*tagged, *_with_any(page, ("role", "contenteditable"))]
    if kind == "in" and value[:1] in ("#", "."):
        kinds = ("id", "test") if value[0] == "#" else ("class",)
        outers = [it for each in kinds for it in _near(page, each, value[1:])]
        outers = [it for it in outers if any(value[1:] in of_kind(page, it, k) for k in kinds)]
        return page.things if len(outers) > 20 else [it for each in outers for it in each.inwards()]
    if kind == "heading":
        return _under(page, value)
    if kind in ("before", "after") and _is_words(value):
        return _beside(page, value, 1 if kind == "before" else -1)
    if kind in ("text", "says", "shape", *CAPTIONS):
        return _by_words(page, kind, value)
    return page.things


def linking_to(page: Page, link: str) -> Iterator[Thing]:
    """Most addresses need not be resolved to see that they are another."""
    tail = words.ADDRESS_PART.split(link)[-1]
    for thing, href in page.with_attribute("href"):
        is_relative = not href.startswith(("/", "http"))
        if (is_relative or tail in href) and link in of_kind(page, thing, "link"):
            yield thing


def _with_any(page: Page, names: tuple[str, ...]) -> list[Thing]:
    return [thing for name in names for thing, _ in page.with_attribute(name)]


def _under(page: Page, heading: str) -> Iterator[Thing]:
    word = max(heading.split(), key=len, default="")
    ends = [each.end for each in page.headings[1:]] + [len(page.texts) + 1]
    for each, end in zip(page.headings, ends, strict=False):
        text = page.texts[each.start]
        if word in words.plain(text) and words.label(text) == heading:
            yield from page.starting_in(each.end, end)


def _beside(page: Page, text: str, step: int) -> Iterator[Thing]:
    """Up to two fields, which have no text, may lie between."""
    for at in page.places.get(text, []):
        if step > 0:
            yield from page.starting_in(at + 1, at + 4)
        else:
            yield from page.starting_in(at - 2, at + 1)
            for before in range(max(at - 3, 0), at):
                yield from page.owners[before].outwards()


def _by_words(page: Page, kind: str, value: str) -> Iterator[Thing]:
    """By the mark's longest word."""
    said = filter(str.isalpha, value.removeprefix("struck ").split())
    word = max(said, key=len, default="").removesuffix("s")
    if kind == "shape" and not word:
        figures = (at for at, text in enumerate(page.texts) if words.shape(text[:60]))
        for at in figures:
            yield from takewhile(lambda it: it.size <= VALUE_SIZE, page.owners[at].outwards())
        return
    if kind != "shape":
        yield from _with_any(page, _LABELLED)
    holders = _holding(page, word)
    for thing in holders:
        yield thing
        if thing.size <= 3 * VALUE_SIZE or thing.texts:
            yield from thing.children
        if thing.parent:
            yield from thing.parent.children[max(thing.place - 2, 0) : thing.place + 4]
    if kind in CAPTIONS and any(thing.tag == "th" for thing in holders):
        yield from (cell for tag in ("td", "th") for cell in page.by_tag.get(tag, []))


def _holding(page: Page, word: str) -> list[Thing]:
    found: dict[Thing, None] = {}
    for at in (at for text, places in page.places.items() if word in text for at in places):
        for thing in page.owners[at].outwards():
            if thing in found:
                break
            found[thing] = None
    return list(found)
