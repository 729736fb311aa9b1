"""Finding a remembered thing: it must show its identity, and lead every rival by a margin."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product

from rapidfuzz import fuzz

from catcron.protocol.targets import Clues, RowClues
from catcron.targets import marks, prices, rows, words
from catcron.targets.gate import Gate
from catcron.targets.marks import GIVEN, KINDS, NAMING, of_kind
from catcron.targets.page import Page, Thing
from catcron.targets.places import PAGE_END
from catcron.targets.search import near

MARGIN = 0.08
ROW_WEIGHT = 4
SIZE_WEIGHT = 2.0
CANDIDATES = 5
LAST_TEXT_WEIGHT = 0.25

_WORDED = ("label", "column", "text", "says", "columns", "pair", "link", "field", "id")


def find(page: Page, remembered: list[Clues]) -> Thing | None:
    """The one thing that the clues of every age agree on, as far as they find any."""
    found = [thing for clues in remembered if (thing := Search(page, clues).clear_match())]
    return found[0] if found and all(found[0].overlaps(each) for each in found) else None


def shortlist(page: Page, remembered: list[Clues], last_text: str = "") -> list[Thing]:
    """The likeliest things, whether or not any is sure.

    What the thing last said is no proof, but it is what the user will know it by.
    """
    scores: dict[Thing, float] = {}
    said = words.plain(last_text)
    for clues in remembered:
        search = Search(page, clues)
        for thing in page.things[1:]:
            if thing.size or not clues.size:
                scores[thing] = max(scores.get(thing, 0), search.likeness(thing))
    for thing in scores if said else ():
        likeness = fuzz.ratio(said, words.plain(page.text(thing))) / 100
        scores[thing] += LAST_TEXT_WEIGHT * likeness**3
    return sorted(scores, key=scores.__getitem__, reverse=True)[:CANDIDATES]


@dataclass
class Search:
    page: Page
    clues: Clues

    def __post_init__(self) -> None:
        self.gate = Gate(self.page, self.clues)
        self._whole_rows: set[Thing] = set()

    def admitted(self) -> dict[Thing, float]:
        """Each thing that has a key, and nothing against it, with its score."""
        page, noted = self.page, self.gate.noted
        if self.gate.is_another_page():
            return {}
        scores: dict[Thing, float] = {}
        for thing, kinds in self.keyed().items():
            if self.gate.admits(thing, kinds, score := self.score(thing)):
                if not self.clues.is_control:
                    thing = thing if kinds & GIVEN else prices.past_badge(page, noted, thing)
                    thing = prices.past_struck_price(page, noted, thing)
                scores[thing] = max(scores.get(thing, 0), score)
        return scores

    def clear_match(self) -> Thing | None:
        page, noted = self.page, self.gate.noted
        if not (scores := self.admitted()):
            return None
        best = max(scores, key=scores.__getitem__)
        if self.clues.is_holder:
            outer = [each for each in best.outwards() if each in scores][-1]
            scores[outer], best = scores[best], outer
        rivals = (score for thing, score in scores.items() if not best.overlaps(thing))
        is_clear = scores[best] - max(rivals, default=0) >= MARGIN
        return best if is_clear and not prices.has_second_price(page, noted, best) else None

    def to_ignore(self) -> list[Thing]:
        """It must still have its form, or “Cancelled” might be hidden where a time has stood."""
        found = self.keyed() if self.clues.in_every_row else filter(None, [self.clear_match()])
        form = self.gate.noted["shape"]
        return [
            thing
            for thing in found
            if form <= of_kind(self.page, thing, "shape") and self.gate.has_fitting_size(thing)
        ]

    def holders(self, key: list[tuple[str, str]]) -> Iterator[Thing]:
        """The things that have all of these marks, in the remembered row if there is one."""
        things = self._rows if self.clues.rows else near(self.page, key)
        return (thing for thing in things if marks.has_all(self.page, thing, key))

    def score(self, thing: Thing, is_loose: bool = False) -> float:
        """From 0 to 1. `is_loose` gives credit for words that are only alike."""
        total = whole = SIZE_WEIGHT
        total *= (min(thing.size, self.clues.size) + 1) / (max(thing.size, self.clues.size) + 1)
        # A row's neighbours are a matter of its position, and so is a slot outside any row.
        unheeded = ("before", "after") if self.clues.rows and not is_loose else ("slot",)
        for kind, noted in self.gate.noted.items():
            if not noted or kind in unheeded or (noted == {PAGE_END} and not is_loose):
                continue
            now = marks.of_like_kinds(self.page, thing, kind)
            share = len(noted & now) / len(noted)
            if kind in NAMING and share:
                share = (1 + share) / 2
            elif is_loose and now and not share and kind in _WORDED:
                share = 0.7 * (max(fuzz.WRatio(a, b) for a in noted for b in now) / 100) ** 2
            total += KINDS[kind].weight * share
            whole += KINDS[kind].weight
        if self.clues.rows:
            total += ROW_WEIGHT * self._rows.get(thing, 0)
            whole += ROW_WEIGHT
        return total / whole

    def likeness(self, thing: Thing) -> float:
        return self.score(thing, is_loose=True) + 0.1 * self.gate.has_fitting_role(thing)

    def keyed(self) -> dict[Thing, set[str]]:
        """Each thing that has a key, with the kinds of mark in its keys."""
        found: dict[Thing, set[str]] = {}
        if [marks.WHOLE_ROW] in self.clues.keys:
            found = {thing: {"row"} for thing in self._rows if thing in self._whole_rows}
        for key in self.clues.keys:
            if len(pairs := marks.split(key)) == len(key) > 0:
                for thing in self.holders(pairs):
                    found.setdefault(thing, set()).update(kind for kind, _ in pairs)
        captions = self.gate.noted["label"] | self.gate.noted["column"]
        if [marks.AKIN] in self.clues.keys and not self._has_caption(captions):
            for thing in self.with_akin_caption():
                found.setdefault(thing, set()).add("akin")
        return found or self._outside_rows()

    def with_akin_caption(self) -> list[Thing]:
        captions = self.gate.noted["label"] | self.gate.noted["column"]
        said = dict.fromkeys(word for each in captions for word in each.split())
        near_words = (it for word in said for it in near(self.page, [("label", word)]))
        things = dict.fromkeys(self._rows if self.clues.rows and captions else near_words)
        return [thing for thing in things if self.gate.has_akin_caption(thing)]

    def _has_caption(self, captions: frozenset[str]) -> bool:
        return any(
            each in self.page.places or any(self.holders([("label", each)])) for each in captions
        )

    def _outside_rows(self) -> dict[Thing, set[str]]:
        """What has one of the page's keys, unless it belongs to some other record."""
        page, found = self.page, dict[Thing, set[str]]()
        for kind, value in marks.split(self.clues.page_keys if self.clues.rows else []):
            for thing in near(page, [(kind, value)]):
                if marks.has_all(page, thing, [(kind, value)]) and not self._is_in_other_row(thing):
                    found.setdefault(thing, set()).add(kind)
        return found

    def _is_in_other_row(self, thing: Thing) -> bool:
        page, noted = self.page, self.clues.rows[0]
        links = product(self.gate.noted["link"], of_kind(page, thing, "link"))
        if self.gate.is_in_another_section(thing, noted.section):
            return True
        if any(rows.is_sibling(old, new, is_own=False) for old, new in links):
            return True
        own = {words.plain(text) for text in page.texts[thing.start : thing.end]}
        around = islice(rows.around(page, thing, self.clues.is_control), 1)
        return any(not own.union(noted.names).issuperset(row.names[:1]) for _, row in around)

    @cached_property
    def _rows(self) -> dict[Thing, float]:
        """All that lies in the remembered row, with how well its row agrees."""
        found = dict(self._in_row(self.clues.rows[0]))
        for outer in self.clues.rows[1:]:
            within = dict(self._in_row(outer, is_innermost=False))
            found = {it: share * within[it] for it, share in found.items() if it in within}
        return found

    def _in_row(self, clues: RowClues, is_innermost: bool = True) -> Iterator[tuple[Thing, float]]:
        page, seen = self.page, set()
        for anchor in rows.anchors(page, clues):
            path = list(rows.reach(page, clues, anchor))
            if not path or path[-1] in seen:
                continue
            seen.add(row := path[-1])
            if self.gate.is_in_another_section(row, clues.section):
                continue
            if share := rows.agreement(page, clues, row):
                if is_innermost and rows.is_row(page, row):
                    self._whole_rows.add(row)
                inside = self._own_things(path) if is_innermost else row.inwards()
                yield from ((thing, share) for thing in inside)

    def _own_things(self, path: list[Thing]) -> Iterator[Thing]:
        """`path` leads from the row's name out to the row."""
        ahead = path[-1:]
        while ahead:
            yield (thing := ahead.pop())
            for child in thing.children:
                if child in path or not self._is_other_row(child, path[-1]):
                    ahead.append(child)

    def _is_other_row(self, thing: Thing, within: Thing) -> bool:
        """Inside what was taken for the row, there may be other records."""
        size = self.clues.rows[0].size
        if rows.is_row(self.page, thing):
            return 2 * thing.size > size + 1
        return thing.size >= size > 1 and not rows.is_row(self.page, within)
