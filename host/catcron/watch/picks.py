"""What a click in the picker may mean, and the target for each meaning."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Literal

from selectolax.lexbor import LexborNode

from catcron import figures
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.jobs.watch import DescribePick
from catcron.protocol.reasons import Why
from catcron.protocol.targets import Target
from catcron.protocol.watch import Pick, Proposal, ReadAs
from catcron.targets import clues, css, lists, rows, words
from catcron.targets.marks import of_kind
from catcron.targets.matching import Search
from catcron.targets.page import VALUE_SIZE, Page, Thing
from catcron.targets.scene import Scene, of_shown
from catcron.targets.words import PRICE
from catcron.watch.extract import refuse_frame, too_long
from catcron.web.visible import text_of

TEXT_CHARACTERS = 200
# A number in a text with more letters than this is not what the text is about.
LETTERS_BESIDE_NUMBER = 15

Meaning = Literal["this", "first", "list"]


def digest(text: str) -> str:
    """Styles put spaces between elements, which a fetch cannot know of."""
    return hashlib.sha256("".join(words.without_ages(text).split()).encode()).hexdigest()[:16]


def propose(job: DescribePick) -> Proposal:
    if job.page.truncated:
        raise too_long()
    scene = of_shown(job.page)
    part = _whole_price(scene.page, scene.thing_numbered(job.part))
    refuse_frame(part.node, text_of(part.node), scene.url)
    meanings = [
        (meaning, thing, target, _ways(scene, thing))
        for meaning, thing, target in _meanings(scene, part)
    ]
    for *_, target, ways in meanings:
        if target and target.clues:
            target.clues.is_holder = "items" in ways
    if job.read_as == "items":
        meanings = [each for each in meanings if "items" in each[-1]] or meanings
    elif job.read_as:
        meanings = [each for each in meanings if each[0] != "list"]
    if not meanings:
        raise Why.cannotBeNamed.error()
    ignored = [_to_ignore(scene, scene.thing_numbered(number)) for number in job.ignored]
    numbers = {node.mem_id: number for number, node in enumerate(scene.elements)}
    covered = [[numbers[node.mem_id] for node in nodes] for _, nodes in ignored]
    for _, nodes in ignored:
        scene.blank(nodes)
    picks = [
        Pick(
            meaning, target, ways, clip(text := text_of(thing.node), TEXT_CHARACTERS), digest(text)
        )
        for meaning, thing, target, ways in meanings
    ]
    return Proposal(picks, [target for target, _ in ignored], covered)


def _whole_price(page: Page, thing: Thing) -> Thing:
    """Shops set the sign, the figure and the cents apart, and a click hits one of them."""
    for outer in islice(thing.outwards(), 1, 3):
        if outer.parent and outer.tag != "tr" and PRICE in of_kind(page, outer, "shape"):
            thing = outer if page.text(outer) != page.text(thing) else thing
    return thing


def _meanings(scene: Scene, part: Thing) -> Iterator[tuple[Meaning, Thing, Target | None]]:
    page = scene.page
    if part is page.top:
        yield "this", part, None
        return
    row = lists.row_of(page, part)
    first = css.in_first_row(scene.top, row.node, part.node) if row else None
    matches = scene.top.css(first) if first else []
    leading = page.thing_at(matches[0]) if matches else None
    # With nothing to know it by, the first row's part can only be “whichever is first”.
    if target := _target(scene, part, may_be_position=leading is not part):
        yield "this", part, target
    if leading:
        yield "first", leading, Target(selector=first)
    if holder := row and row.parent:
        # A table has a name and columns to be known by, which its body has not.
        holder = holder.parent if holder.tag == "tbody" and holder.parent else holder
        if whole := _target(scene, holder):
            yield "list", holder, whole


def _target(scene: Scene, thing: Thing, may_be_position: bool = True) -> Target | None:
    if noted := clues.describe(scene.page, thing):
        return Target(clues=noted)
    selector = css.exactly(scene.top, thing.node) if may_be_position else None
    return Target(selector=selector) if selector else None


def _ways(scene: Scene, thing: Thing) -> list[ReadAs]:
    page, text = scene.page, text_of(thing.node)
    with suppress(CatcronError):
        figure = figures.read(text, scene.language)
        letters = sum(map(str.isalpha, text))
        is_figure = figure.currency or not words.is_code(text)
        is_about_it = is_figure and letters <= LETTERS_BESIDE_NUMBER
        if thing.size <= 2 * VALUE_SIZE and "@" not in (words.shape(text) or ""):
            return ["number", "text"] if is_about_it else ["text", "number"]
    found = lists.items_in(page, thing)
    if found is None:
        return ["text"]
    is_list = thing is not page.top and not rows.is_row(page, thing)
    return (
        ["items", "text"] if is_list or thing.has_tag(("ul", "ol", "table")) else ["text", "items"]
    )


def _to_ignore(scene: Scene, thing: Thing) -> tuple[Target, list[LexborNode]]:
    if noted := clues.describe_to_ignore(scene.page, thing):
        return Target(clues=noted), [each.node for each in Search(scene.page, noted).to_ignore()]
    # By its position, it might come to hide the very news that is waited for.
    raise Why.cannotBeNamed.error()
