"""Finding a remembered thing: it must show its identity, and lead every rival by a margin."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from rapidfuzz import fuzz

from catcron.protocol.targets import Clues, RowClues
from catcron.targets import marks, rows, words
from catcron.targets.marks import KINDS, NAMING, PRICE, VALUE_SIZE, of_kind
from catcron.targets.page import Page, Thing
from catcron.targets.search import having

MARGIN = 0.08
# For a thing that is known only by what it is like, and where it is.
LEAST_SCORE = 0.4
ROW_WEIGHT = 4
# Below this likeness, of 100, two pages are about different things.
SAME_SUBJECT = 50
CANDIDATES = 5

_WORDED = ("label", "column", "text", "pair", "link", "field", "id")
# A site gives these to one thing on purpose, so they outweigh a label that has been reworded.
_GIVEN = frozenset(["id", "test", "field"])


def find(page: Page, remembered: list[Clues]) -> Thing | None:
    """The one thing that the clues of every age agree on, as far as they find any."""
    found = [thing for clues in remembered if (thing := Search(page, clues).clear_match())]
    return found[0] if found and all(found[0].overlaps(each) for each in found) else None


def shortlist(page: Page, remembered: list[Clues]) -> list[Thing]:
    """The likeliest things, whether or not any is sure."""
    scores: dict[Thing, float] = {}
    for clues in remembered:
        search = Search(page, clues)
        for thing in page.things[1:]:
            if thing.size and (thing.control or not clues.is_control):
                scores[thing] = max(scores.get(thing, 0), search.likeness(thing))
    return sorted(scores, key=scores.__getitem__, reverse=True)[:CANDIDATES]


@dataclass
class Search:
    page: Page
    clues: Clues

    def __post_init__(self) -> None:
        self._noted = marks.by_kind(self.clues.marks)

    def clear_match(self) -> Thing | None:
        if self._is_another_page():
            return None
        scores: dict[Thing, float] = {}
        for thing, kinds in self._keyed().items():
            if self._is_admitted(thing, kinds):
                current = self._current_price(thing)
                scores[current] = max(scores.get(current, 0), self.score(thing))
        if not scores:
            return None
        best = max(scores, key=scores.__getitem__)
        rivals = (score for thing, score in scores.items() if not best.overlaps(thing))
        is_clear = scores[best] - max(rivals, default=0) >= MARGIN
        return best if is_clear and not self._has_second_price(best) else None

    def to_ignore(self) -> list[Thing]:
        """It must still have its form, or “Cancelled” might be hidden where a time has stood."""
        is_many = self.clues.in_every_row
        found = list(self._keyed()) if is_many else filter(None, [self.clear_match()])
        form = self._noted.get("shape", frozenset())
        return [
            thing
            for thing in found
            if form <= of_kind(self.page, thing, "shape") and self._has_fitting_size(thing)
        ]

    def holders(self, key: list[tuple[str, str]]) -> Iterator[Thing]:
        """The things that have all of these marks, in the remembered row if there is one."""
        near = self._rows if self.clues.rows else having(self.page, *key[0])
        return (thing for thing in near if marks.has_all(self.page, thing, key))

    def score(self, thing: Thing, is_loose: bool = False) -> float:
        """From 0 to 1. `is_loose` gives credit for words that are only alike."""
        total = whole = 1.0
        total *= (min(thing.size, self.clues.size) + 1) / (max(thing.size, self.clues.size) + 1)
        for kind, noted in self._noted.items():
            now = of_kind(self.page, thing, kind)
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
        return self.score(thing, is_loose=True) + 0.1 * self._has_fitting_role(thing)

    def _keyed(self) -> dict[Thing, set[str]]:
        """Each thing that has a key, with the kinds of mark in its keys."""
        found: dict[Thing, set[str]] = {}
        for key in self.clues.keys:
            if len(pairs := marks.split(key)) == len(key) > 0:
                for thing in self.holders(pairs):
                    found.setdefault(thing, set()).update(kind for kind, _ in pairs)
        return found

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
            if share := rows.agreement(page, clues, row):
                ahead = [row]
                while ahead:
                    yield (thing := ahead.pop()), share
                    ahead += (
                        child
                        for child in thing.children
                        if not (is_innermost and child not in path and self._is_other_row(child))
                    )

    def _is_other_row(self, thing: Thing) -> bool:
        """Inside what was taken for the row, there may be a list of records of its own."""
        return rows.is_row(self.page, thing) and 2 * thing.size > self.clues.rows[0].size + 1

    def _is_admitted(self, thing: Thing, kinds: set[str]) -> bool:
        if not self._has_fitting_role(thing) or not self._has_fitting_size(thing):
            return False
        if self.clues.is_control and marks.is_pressed(thing):
            # “Follow” may have become “Unfollow”, with all else the same.
            is_reworded = self._differs(thing, "text") and not self._agrees(thing, "link")
            if is_reworded or self._differs(thing, "field"):
                return False
        elif not kinds & _GIVEN and any(self._differs(thing, it) for it in ("label", "column")):
            return False
        if self._is_under_another_code(thing):
            return False
        return bool(kinds & NAMING.keys()) or self._is_borne_out(thing)

    def _is_borne_out(self, thing: Thing) -> bool:
        """With no name to go by, its surroundings must not speak against it."""
        page, noted = self.page, self._noted
        if self.clues.size and not thing.size:
            return False
        neighbours = noted.get("before", frozenset()) | noted.get("after", frozenset())
        if words.plain(page.text(thing)) in neighbours:  # It has moved up into the empty place.
            return False
        known_words = neighbours.union(
            *(noted.get(kind, ()) for kind in ("label", "heading", "in"))
        )
        if thing.size <= VALUE_SIZE and (labels := of_kind(page, thing, "label")):
            return bool(labels & known_words) and self.score(thing) >= LEAST_SCORE
        if not self.clues.rows:
            above = set(islice(marks.headings_above(page, thing), 2))
            if above and "heading" in noted and not above & noted["heading"]:
                return False
        return self.score(thing) >= LEAST_SCORE

    def _is_under_another_code(self, thing: Thing) -> bool:
        """A lone card is not seen as a row, but “Order 1043” is still not “Order 1042”."""
        return not self.clues.rows and any(
            old != new and words.is_code(old) and words.shape(old) == words.shape(new)
            for kind in ("heading", "before")
            for old in self._noted.get(kind, ())
            for new in of_kind(self.page, thing, kind)
        )

    def _is_another_page(self) -> bool:
        pairs = zip(self.clues.subject, self.page.subject, strict=False)
        likeness = [fuzz.token_set_ratio(old, new) for old, new in pairs if old and new]
        return len(likeness) == 2 and max(likeness) < SAME_SUBJECT

    def _has_fitting_role(self, thing: Thing) -> bool:
        if not self.clues.is_control:
            return True
        if marks.is_pressed(thing):
            return bool(self._noted.get("role", frozenset()) & marks.PRESSED)
        return thing.control is not None and self._agrees(thing, "role")

    def _has_fitting_size(self, thing: Thing) -> bool:
        """A list may grow or run empty, but a value does not become half a page."""
        is_list = self._noted.get("role", frozenset()) & {"list", "table"}
        is_value = 0 < self.clues.size <= VALUE_SIZE and not is_list
        return not is_value or thing.size <= 3 * VALUE_SIZE or self._agrees(thing, "id")

    def _agrees(self, thing: Thing, kind: str) -> bool:
        return bool(self._noted.get(kind, frozenset()) & of_kind(self.page, thing, kind))

    def _differs(self, thing: Thing, kind: str) -> bool:
        is_told = kind in self._noted and of_kind(self.page, thing, kind)
        return bool(is_told) and not self._agrees(thing, kind)

    def _current_price(self, thing: Thing) -> Thing:
        """In a sale the old price is struck out where it stood, and the new one is put by it."""
        if self.clues.is_control or f"struck {PRICE}" not in of_kind(self.page, thing, "shape"):
            return thing
        if f"struck {PRICE}" in self._noted.get("shape", ()):
            return thing
        near = [*range(thing.end, thing.end + 3), *range(thing.start - 1, thing.start - 4, -1)]
        return next(self._prices_at(thing, near), thing)

    def _has_second_price(self, thing: Thing) -> bool:
        """A style sheet that a plain fetch does not see may have struck out either."""
        if PRICE not in of_kind(self.page, thing, "shape"):
            return False
        sides = {"before": thing.start - 1, "after": thing.end}
        new = [at for side, at in sides.items() if PRICE not in self._noted.get(side, ())]
        return any(self._prices_at(thing, new))

    def _prices_at(self, thing: Thing, places: Iterable[int]) -> Iterator[Thing]:
        """Those that are not struck out, and belong with the thing."""
        page, box = self.page, thing
        for box in islice(thing.outwards(), 3):
            if box.tag in ("td", "dd") or rows.is_row(page, box):
                break
        for at in places:
            if box.start <= at < box.end and words.shape(page.texts[at][:60]):
                owners = islice(page.owners[at].outwards(), 2)
                prices = [it for it in owners if PRICE in of_kind(page, it, "shape")]
                if prices and not prices[-1].overlaps(thing):
                    yield prices[-1]
                elif page.owners[at].holds(thing) and words.shape(page.texts[at]) == PRICE:
                    yield page.owners[at]
