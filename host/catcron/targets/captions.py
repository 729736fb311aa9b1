"""What the page calls a thing: its label, its column, or the text beside it."""

from collections.abc import Iterator
from itertools import islice

from catcron.targets import words
from catcron.targets.page import HEADINGS, VALUE_SIZE, Page, Thing
from catcron.targets.roles import is_field

LABELLING = ("aria-label", "title", "placeholder", "alt")
LABEL_CHARACTERS = 60
_NAMERS = ("label", "dt", "th", "legend", "caption")


def label_of(page: Page, thing: Thing) -> Iterator[str]:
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
    if namer is not parent and (namer.tag in ("tr", "li") or _wraps_its_field(namer)):
        return None
    text = page.texts[at] if namer is parent else page.text(namer)
    if namer.tag == "th" and not (thing.tag == "td" and is_of_facts(parent)):
        return None  # It names the row.
    is_name = text.endswith((":", "：")) or (namer is not parent and namer.has_tag(_NAMERS))
    return (
        text if is_name and len(text) <= LABEL_CHARACTERS and not _has_name(page, thing) else None
    )


def _wraps_its_field(namer: Thing) -> bool:
    return namer.has_tag(("label",)) and any(map(is_field, islice(namer.inwards(), 10)))


def is_of_facts(row: Thing) -> bool:
    """A table's row in which each cell has its own label before it."""
    tags = [cell.tag for cell in row.children]
    return bool(tags) and tags == ["th", "td"] * (len(tags) // 2)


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


def pair_of(page: Page, thing: Thing) -> Iterator[str]:
    """The only other text in its box, which is most often its caption."""
    parent = thing.parent
    is_value = 0 < thing.size <= VALUE_SIZE and thing.tag not in ("tr", "thead", "tbody")
    if parent and is_value and parent.size == thing.size + 1:
        at = parent.start if parent.start < thing.start else thing.end
        text, owner = page.texts[at], page.owners[at]
        is_for_the_next = at == thing.end and text.endswith((":", "："))
        is_caption = words.has_letters(text) and not (words.is_figure(text) or is_for_the_next)
        is_peer = owner.tag == thing.tag == "li" or (owner.control and thing.control)
        if len(text) <= LABEL_CHARACTERS and is_caption and not is_peer:
            one = words.label(text).removesuffix("s")
            yield from (one, f"{one}s")  # “1 issue” will be “2 issues”.


def column_of(page: Page, thing: Thing) -> Iterator[str]:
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
    if (
        row is not head
        and not is_of_facts(head)
        and len(cells) == len(names)
        and cells.count(thing) == 1
    ):
        name = names[cells.index(thing)]
        texts = page.texts[name.start : name.end]
        yield words.label(next(filter(words.has_letters, texts), None) or page.text(name))


def _spread(row: Thing) -> list[Thing]:
    """Its cells, with one place for each column."""
    spans = ((cell, "".join(cell.values("colspan")[:1])[:2]) for cell in row.children)
    return [cell for cell, span in spans for _ in range(int(span) if span.isdecimal() else 1)]


def columns_of(page: Page, thing: Thing) -> Iterator[str]:
    if thing.has_tag(("table",)):
        cells = (each for each in islice(thing.inwards(), 100) if each.tag == "th")
        yield from (words.label(page.text(cell)) for cell in cells if not _has_data(cell))


def _has_data(cell: Thing) -> bool:
    return cell.parent is not None and any(each.tag == "td" for each in cell.parent.children)
