"""The items of a list or a feed, and which of them are new."""

import hashlib
import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, NamedTuple

from rapidfuzz import fuzz
from selectolax.lexbor import LexborNode

from catcron.protocol.errors import clip
from catcron.targets import lists, rows, words
from catcron.targets.page import HEADINGS, Page, Thing
from catcron.targets.scene import Scene
from catcron.watch.reading import Item
from catcron.web import markup
from catcron.web.visible import text_of, tidy

if TYPE_CHECKING:
    from catcron.web.feeds import Entry

MAX_CHARACTERS = 500
# Likeness, of 100: of an item that has been updated, and of a title that has been corrected.
UPDATED = 50
CORRECTED = 75
# Items that share a link are compared with no more than this many others.
MOST_COMPARED = 20


class Rule(NamedTuple):
    """Two items are the same if they have the same key, and pass the check."""

    key: Callable[[Item], Hashable]
    check: Callable[[Item, Item], bool] = lambda old, new: True


def of_parts(scene: Scene, parts: list[LexborNode], are_items: bool, is_xml: bool) -> list[Item]:
    """Unless they are known to be items, there is one part, which is a list or a lone item."""
    if is_xml:
        children = list(parts[0].iter())
        children = list(children[0].iter()) if parts[0].tag == "body" and children else children
        is_list = not are_items and len(children) > 1 and len({it.tag for it in children}) == 1
        return [_of_xml(scene, each) for each in (children if is_list else parts)]
    page = scene.page
    things = [thing for thing in map(page.thing_at, parts) if thing]
    if things and not are_items and things[0].tag not in ("li", "tr"):
        found = lists.items_in(page, things[0])
        things = (lists.links_in(things[0]) or things) if found is None else found
    items = (_of_thing(page, thing) for thing in things)
    return [item for item in items if item.text or item.link]


def _of_xml(scene: Scene, node: LexborNode) -> Item:
    holder = node.css_first("link, loc, url")
    link = holder and (holder.attributes.get("href") or holder.text(strip=True))
    text = clip(text_of(node, is_xml=True).replace("\n", " "), MAX_CHARACTERS)
    return Item(text, markup.absolute(scene.url, link) if link else None)


def _of_thing(page: Page, thing: Thing) -> Item:
    # A card's picture often repeats its title.
    text = clip(" ".join(dict.fromkeys(text_of(thing.node).splitlines())), MAX_CHARACTERS)
    links = [
        (each, link)
        for each in thing.inwards()
        for href in each.values("href")
        if words.address(href, page.url) and (link := markup.absolute(page.url, href))
    ]
    # Its title's, and not its author's or its category's.
    main, link = max(links, key=lambda it: _prominence(page, it[0], thing), default=(thing, None))
    title = next(filter(words.has_letters, page.texts[main.start : main.end]), "")
    return Item(text, link, rows.code_of(page, thing), clip(title, 200))


def _prominence(page: Page, link: Thing, item: Thing) -> tuple[bool, int]:
    around = (each for each in link.outwards() if item.holds(each))
    is_title = any(each.has_tag(HEADINGS) for each in (*around, *link.children))
    return is_title, len(words.without_ages(page.text(link)))


def of_entries(entries: "list[Entry]") -> list[Item]:
    uses = Counter(each.id for each in entries)
    return [
        Item(
            tidy(each.name),
            each.link or None,
            digest(each.id) if each.id and uses[each.id] == 1 else None,
            date=each.date,
            body=each.summary and digest(tidy(each.summary)),
        )
        for each in entries
    ]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def compare(seen: list[Item], now: list[Item], is_feed: bool) -> tuple[list[Item], list[Item]]:
    """The items that are new, and those seen earlier that are not there now."""
    new, gone = now, seen
    for rule in _FEED_RULES if is_feed else _LIST_RULES:
        new, gone = _without_pairs(rule, new, gone)
    # Some sites put a new token in every link at each visit.
    if not is_feed and len(new) == len(now) > 1:
        by_text = _without_pairs(Rule(_said), new, gone)
        if len(by_text[0]) <= len(now) - 2:
            new, gone = by_text
    return new, gone


def _without_pairs(rule: Rule, new: list[Item], old: list[Item]) -> tuple[list[Item], list[Item]]:
    waiting: dict[Hashable, deque[Item]] = defaultdict(deque)
    for item in old if new else ():
        if key := rule.key(item):
            waiting[key].append(item)
    unpaired, paired = [], set()
    for item in new:
        others = waiting.get(rule.key(item), deque())
        near = (others[at] for at in range(min(len(others), MOST_COMPARED)))
        if twin := next((each for each in near if rule.check(each, item)), None):
            others.remove(twin)
            paired.add(id(twin))
        else:
            unpaired.append(item)
    return unpaired, [item for item in old if id(item) not in paired]


def _said(item: Item) -> str:
    return " ".join(words.without_ages(item.text).split())


def _address(item: Item) -> str | None:
    return item.link and words.address(item.link, "")


def _is_corrected(old: str, new: str) -> bool:
    """Version 1.3 is no correction of version 1.2."""
    return re.findall(r"\d+", old) == re.findall(r"\d+", new) and fuzz.ratio(old, new) >= CORRECTED


def _is_updated(old: Item, new: Item) -> bool:
    is_other_record = old.id and new.id and old.id != new.id
    is_alike = (
        fuzz.token_set_ratio(*(re.sub(r"\d+", "", _said(it)) for it in (old, new))) >= UPDATED
    )
    return not is_other_record and is_alike and _is_corrected(old.title, new.title)


_LIST_RULES = [
    Rule(lambda it: (_said(it), _address(it)), lambda old, new: old.id == new.id or not new.id),
    Rule(lambda it: it.id, lambda old, new: _address(old) == _address(new) or not new.title),
    Rule(_address, _is_updated),
]
_FEED_RULES = [
    # An id may be given again, to an entry that has nothing else in common with the last.
    Rule(
        lambda it: it.id,
        lambda old, new: not old.text or old.text == new.text or old.link == new.link,
    ),
    Rule(lambda it: (it.link, it.text, it.date, it.body)),
    Rule(lambda it: it.date and (it.link, it.text, it.date)),
    # Some feeds date every entry afresh.
    Rule(lambda it: not it.id and (it.link, it.text, it.body)),
    Rule(
        lambda it: not it.id and it.link and (it.link, it.date),
        lambda old, new: (
            bool(new.body and old.body == new.body) or _is_corrected(old.text, new.text)
        ),
    ),
]
