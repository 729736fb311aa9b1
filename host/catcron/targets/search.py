"""The things that may have a mark, found without working out the marks of all the others."""

from collections.abc import Iterable

from catcron.targets.marks import TEST_IDS, VALUE_SIZE
from catcron.targets.page import Page, Thing

_ATTRIBUTES = {"id": ("id",), "test": TEST_IDS, "field": ("name",)}


def having(page: Page, kind: str, value: str) -> Iterable[Thing]:
    """All that have the mark, and perhaps some others."""
    key = f"{kind}:{value}"
    if key not in page.known:
        page.known[key] = list(dict.fromkeys(_near(page, kind, value)))
    return page.known[key]  # type: ignore[no-any-return]


def _near(page: Page, kind: str, value: str) -> Iterable[Thing]:
    if kind in _ATTRIBUTES:
        return _with_any(page, _ATTRIBUTES[kind])
    if kind == "class":
        return [
            thing
            for thing in page.things
            for tag, attributes, _ in thing.elements
            if value in (attributes.get("class") or "") or value == tag
        ]
    if kind in ("text", "link"):
        return [thing for thing in page.things if thing.control]
    if kind in ("pair", "label", "shape"):
        said = max(filter(str.isalpha, value.split()), key=len, default="")
        if kind == "label":
            named = _with_any(page, ("aria-label", "aria-labelledby", "id"))
            return [*named, *_with_any(page, ("title", "placeholder")), *_by_word(page, said)]
        if said:
            return _by_word(page, said)
        return [thing for thing in page.things if 0 < thing.end - thing.start <= VALUE_SIZE]
    return page.things


def _with_any(page: Page, names: tuple[str, ...]) -> list[Thing]:
    return [
        thing
        for thing in page.things
        for each in thing.elements
        if not each.attributes.keys().isdisjoint(names)
    ]


def _by_word(page: Page, word: str) -> Iterable[Thing]:
    """What holds a text with that word, and what stands next to any of those."""
    seen = set()
    for text, places in page.places.items():
        for at in places if word in text else ():
            for thing in page.owners[at].outwards():
                if thing in seen:
                    break
                seen.add(thing)
                yield thing
                if thing.size <= 3 * VALUE_SIZE or thing is page.owners[at]:
                    yield from thing.children
                if thing.parent:
                    yield from thing.parent.children[max(thing.place - 2, 0) : thing.place + 4]
