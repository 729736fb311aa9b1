"""Finding a thing by a label that someone has typed."""

from rapidfuzz import fuzz

from catcron.protocol.targets import Target
from catcron.targets import rows, words
from catcron.targets.marks import of_kind
from catcron.targets.matching import CANDIDATES
from catcron.targets.page import Page, Thing

# From the surest: a link's or a caption's words are tried only if nothing is labelled so.
_WAYS = (("label", "column"), ("text",), ("pair",))
_ROLE_NAMES = {"heading": {"h1"}, "combobox": {"listbox"}, "textbox": {"searchbox"}}


def find(page: Page, target: Target) -> Thing | None:
    found = named(page, target)
    if not found or not all(found[0].holds(each) for each in found):
        return None
    # A label names the box around a field too, and the field is what is meant.
    return next((each for each in found if each.control), found[0])


def named(page: Page, target: Target) -> list[Thing]:
    name = words.label(target.name or "")
    fitting = [thing for thing in page.things if _has_role(page, thing, target.role)]
    for kinds in (*_WAYS, ()) if target.role else _WAYS:
        found = [thing for thing in fitting if name in _names(page, thing, kinds)]
        if found := _nearest(page, found, words.plain(target.within)) if target.within else found:
            return found
    return []


def shortlist(page: Page, target: Target) -> list[Thing]:
    name, kinds = words.label(target.name or ""), tuple(kind for way in _WAYS for kind in way)

    def likeness(thing: Thing) -> float:
        best = max((fuzz.WRatio(name, each) for each in _names(page, thing, kinds)), default=0)
        return best + 10 * _has_role(page, thing, target.role)

    return sorted((it for it in page.things[1:] if it.size), key=likeness, reverse=True)[
        :CANDIDATES
    ]


def _names(page: Page, thing: Thing, kinds: tuple[str, ...]) -> set[str]:
    """With no kinds, its own text, which is the name of a heading or a cell."""
    if not kinds:
        return {words.label(page.text(thing))}
    return {name for kind in kinds for name in of_kind(page, thing, kind)}


def _has_role(page: Page, thing: Thing, role: str | None) -> bool:
    if role is None:
        return True
    role = role.strip().lower()
    return bool(of_kind(page, thing, "role") & {role, *_ROLE_NAMES.get(role, ())})


def _nearest(page: Page, named: list[Thing], within: str) -> list[Thing]:
    """Those whose own row, card or section has the words, as whole words."""
    places = [
        at
        for text, each in page.places.items()
        if f" {within} " in f" {text} " or (not within.isascii() and within in text)
        for at in each
    ]
    # The boxes that have the words, without passing out of the row that they are in.
    boxes: set[Thing] = set()
    for at in places:
        for outer in page.owners[at].outwards():
            if outer in boxes:
                break
            boxes.add(outer)
            if _is_record(page, outer):
                break
    distances: dict[Thing, Thing] = {}
    for thing in named:
        if box := next((each for each in thing.outwards() if each in boxes), None):
            distances[thing] = box
    found = set(distances.values())
    outer_ones = {outer for box in found for outer in box.outwards() if outer is not box}
    return [thing for thing, box in distances.items() if box not in outer_ones and box.parent]


def _is_record(page: Page, thing: Thing) -> bool:
    is_section = thing.has_tag(("section", "article", "fieldset", "form", "tr"))
    return is_section or (rows.is_row(page, thing) and (thing.size > 2 or thing.tag == "li"))
