"""Following a figure when a badge or a sale has put something else where it stood."""

from collections.abc import Iterable, Iterator
from itertools import islice

from catcron.targets import rows, words
from catcron.targets.marks import Marks, of_kind
from catcron.targets.page import Page, Thing
from catcron.targets.words import PRICE

_STRUCK_PRICE = f"struck {PRICE}"


def past_badge(page: Page, noted: Marks, thing: Thing) -> Thing:
    """What is put between a label and its figure takes the label, but is not the figure."""
    form, parent = noted["shape"], thing.parent
    if not parent or not form or of_kind(page, thing, "shape"):
        return thing
    if thing.tag in ("td", "dd") or form & noted["after"]:
        return thing
    forms = form | {f"struck {each}" for each in form}
    following = parent.children[thing.place + 1 : thing.place + 3]
    found = next((each for each in following if forms & of_kind(page, each, "shape")), None)
    return found if found and not of_kind(page, found, "label") else thing


def past_struck_price(page: Page, noted: Marks, thing: Thing) -> Thing:
    """In a sale the old price is struck out where it stood, and the new one is put by it."""
    if _STRUCK_PRICE in noted["shape"] or _STRUCK_PRICE not in of_kind(page, thing, "shape"):
        return thing
    beside = [*range(thing.end, thing.end + 3), *range(thing.start - 1, thing.start - 4, -1)]
    return next(_prices_at(page, thing, beside), thing)


def has_second_price(page: Page, noted: Marks, thing: Thing) -> bool:
    """A style sheet that a plain fetch does not see may have struck out either."""
    sides = {"before": thing.start - 1, "after": thing.end}
    new = [at for side, at in sides.items() if PRICE not in noted[side]]
    return PRICE in of_kind(page, thing, "shape") and any(_prices_at(page, thing, new))


def _prices_at(page: Page, thing: Thing, places: Iterable[int]) -> Iterator[Thing]:
    """Those that are not struck out, and belong with the thing."""
    box = thing
    for box in islice(thing.outwards(), 3):
        if box.tag in ("td", "dd") or rows.is_row(page, box):
            break
    for at in places:
        if box.start <= at < box.end:
            owners = islice(page.owners[at].outwards(), 2)
            prices = [each for each in owners if PRICE in of_kind(page, each, "shape")]
            if prices and not prices[-1].overlaps(thing):
                yield prices[-1]
            elif page.owners[at].holds(thing) and words.shape(page.texts[at][:60]) == PRICE:
                yield page.owners[at]
