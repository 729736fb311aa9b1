"""Turning the positions that release 0.1.0's picker wrote into targets."""

import re
from collections.abc import Callable

import msgspec

from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import Why
from catcron.protocol.targets import Target
from catcron.protocol.watch import Watch
from catcron.targets import clues, matching, words
from catcron.targets.locator import Locator
from catcron.targets.page import Thing
from catcron.targets.scene import Scene
from catcron.watch.reading import Reading
from catcron.web.visible import text_of

_STEP = r"[a-z][\w-]*(?::nth-of-type\(\d+\))?"
# An anchor, a way down from it, and perhaps a name at the end.
_PICKERS = re.compile(rf"\S+ (?:> )?{_STEP}(?: > {_STEP})*(?: [^\s>]+)?")


def _is_position(selector: str | None) -> bool:
    is_counted = selector and (":nth-of-type(" in selector or selector.startswith("body "))
    return bool(is_counted and _PICKERS.fullmatch(selector or ""))


def as_targets(
    watch: Watch, read: Callable[[Watch], Reading], then: str, is_unchanged: bool
) -> Watch | None:
    """None if there is nothing to turn. `then` is what the part said at the last read."""
    selectors = [watch.selector, *(each.selector for each in watch.ignored())]
    # The picker's form always said how to read the page.
    if watch.browser is None or not any(map(_is_position, selectors)):
        return None
    try:
        scene = read(Watch(watch.url)).scene
    except CatcronError:  # Such as a page that is too long to read whole.
        return None
    if scene is None:
        return None
    turned = msgspec.structs.replace(watch)
    if _is_position(watch.selector) and (thing := _first(scene, watch.selector or "")):
        if not is_unchanged:
            _check_for_shift(watch, scene, thing, then)
        if noted := clues.describe(scene.page, thing):
            turned.selector, turned.target = None, Target(clues=noted)
    ignored = (_to_ignore(scene, each, is_unchanged) for each in watch.ignore or [])
    turned.ignore = [each for each in ignored if each] or None
    return None if turned == watch else turned


def _to_ignore(scene: Scene, ignored: str | Target, is_unchanged: bool) -> str | Target | None:
    thing = _first(scene, ignored) if isinstance(ignored, str) and _is_position(ignored) else None
    if thing is None:
        return ignored
    # What it hid was not stored. After a change, anything but a figure may be the news itself.
    if not is_unchanged and not words.shape(scene.page.text(thing)):
        return None
    noted = clues.describe(scene.page, thing)
    return Target(clues=noted) if noted else ignored


def _first(scene: Scene, selector: str) -> Thing | None:
    nodes = scene.select(selector)
    return scene.page.thing_at(nodes[0]) if nodes else None


def _letters(thing: Thing) -> str:
    return "".join(text_of(thing.node, is_bare=True).split())


def _check_for_shift(watch: Watch, scene: Scene, thing: Thing, then: str) -> None:
    """If what the position held now stands elsewhere, it may have moved and not changed."""
    said = "".join(then.split())
    page = scene.page
    sizes = (thing.size, then.count("\n") + 1) if said else ()
    alike = (each for each in page.things if each.size in sizes)
    moved = [it for it in alike if not it.overlaps(thing) and _letters(it) == said]
    if moved:
        likeliest = [*moved[: matching.CANDIDATES - 1], thing]
        raise Locator(scene, watch.url, {}).lost(Why.positionInDoubt(watch.selector), likeliest)
