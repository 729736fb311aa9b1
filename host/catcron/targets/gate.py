"""What speaks against a thing that has one of the remembered keys."""

import re
from dataclasses import dataclass
from itertools import islice, product

from rapidfuzz import fuzz

from catcron.protocol.targets import Clues
from catcron.targets import marks, words
from catcron.targets.marks import GIVEN, NAMING, of_kind
from catcron.targets.page import HEADINGS, VALUE_SIZE, Page, Thing
from catcron.targets.places import headings_above, stands_for_figure
from catcron.targets.roles import FIELDS, PRESSED, UNSEEN, WORDLESS, is_field, is_pressed
from catcron.targets.words import COUNT

# For a thing that is known only by what it is like, and where it is.
LEAST_SCORE = 0.4
# Below this likeness, of 100, two titles are about different things.
SAME_SUBJECT = 50

_SUBHEADINGS = HEADINGS - {"h1"}
_TOGGLES = re.compile("toggle|switch|vote|like|follow|subscri|star|watch|#(?![/!])", re.IGNORECASE)


@dataclass
class Gate:
    page: Page
    clues: Clues

    def __post_init__(self) -> None:
        self.noted = marks.by_kind(self.clues.marks)

    def is_another_page(self) -> bool:
        """As when a product that is gone gives way to another, with the same layout."""
        if len(self.clues.subject) != 2 or not all([*self.clues.subject, *self.page.subject]):
            return False
        (old_title, old_heading), (title, heading) = self.clues.subject, self.page.subject
        # What two titles share beyond their headings is the site's name.
        is_titled_by_it = old_heading in old_title and heading in title and old_title != title
        return fuzz.token_set_ratio(old_heading, heading) < SAME_SUBJECT and (
            is_titled_by_it or fuzz.token_set_ratio(old_title, title) < SAME_SUBJECT
        )

    def admits(self, thing: Thing, kinds: set[str], score: float) -> bool:
        """`kinds` are those of the marks in the keys that it has."""
        if not (self.has_fitting_role(thing) and self.has_fitting_size(thing)):
            return False
        if {UNSEEN, WORDLESS} & of_kind(self.page, thing, "role") - self.noted["role"]:
            return False
        if self._has_another_name(thing, kinds) or self._is_of_another_record(thing, kinds):
            return False
        section = None if self.clues.rows else min(self.noted["section"], default=None)
        if not kinds & GIVEN and self.is_in_another_section(thing, section):
            return False
        if not kinds & {*GIVEN, "column", "text", "says", "link"} and self._is_a_neighbour(thing):
            return False
        is_no_count = COUNT in self.noted["shape"] and not of_kind(self.page, thing, "shape")
        if is_no_count and not kinds & {*GIVEN, "label", "column"}:
            return False
        if kinds & NAMING.keys() or self._has_its_columns(thing):
            return True
        if kinds & {"row", "akin"} or self._is_rows_only_field(thing, kinds):
            return score >= LEAST_SCORE
        is_like_it = score >= LEAST_SCORE and self._has_its_form(thing, kinds)
        is_captioned = "pair" in kinds and self._agrees(thing, "shape")
        return is_like_it and (is_captioned or self._is_in_place(thing, kinds))

    def allows_new_name(self, thing: Thing) -> bool:
        """Whether nothing but its words speaks against it."""
        section = min(self.noted["section"], default=None)
        return self.has_fitting_role(thing) and not (
            self.is_another_page()
            or UNSEEN in of_kind(self.page, thing, "role")
            or self._differs(thing, "field")
            or self._is_of_another_record(thing, set())
            or self.is_in_another_section(thing, section)
        )

    def has_fitting_role(self, thing: Thing) -> bool:
        roles = self.noted["role"]
        if not self.clues.is_control:
            return True
        if roles & PRESSED:  # A link may become a button, but an icon is known by little else.
            is_same = roles & PRESSED & of_kind(self.page, thing, "role")
            return is_pressed(thing) and bool(is_same or self.noted["text"])
        if roles & FIELDS:
            return bool(roles & FIELDS & of_kind(self.page, thing, "role"))
        return not is_field(thing)

    def has_fitting_size(self, thing: Thing) -> bool:
        """A list may grow or run empty, but a value does not become half a page."""
        is_value = 0 < self.clues.size <= VALUE_SIZE and not self.noted["role"] & {"list", "table"}
        return not is_value or thing.size <= 3 * VALUE_SIZE or self._agrees(thing, "id")

    def _has_other_words(self, thing: Thing, kinds: set[str]) -> bool:
        """Of a link or a button. “Follow” may have become “Unfollow”, with all else the same."""
        said = self.noted["text"] | self.noted["says"]
        if self._differs(thing, "field"):
            return True
        if not said or said & marks.of_like_kinds(self.page, thing, "says"):
            return False
        links = self.noted["link"] & of_kind(self.page, thing, "link")
        if links and not any(map(_TOGGLES.search, links)):
            return False
        # “Save the details” may be cut to “Save”, but “Delete” may not grow into “Delete all”.
        pairs = product(said, of_kind(self.page, thing, "text"))
        is_cut = any(old.startswith(f"{new} ") and words.is_akin(old, new) for old, new in pairs)
        return not (is_cut and kinds & {*GIVEN, "class"})

    def _has_another_name(self, thing: Thing, kinds: set[str]) -> bool:
        is_control = self.clues.is_control
        if is_control and not is_field(thing):
            return self._has_other_words(thing, kinds)
        if (
            kinds & GIVEN
            or self._is_rows_only_field(thing, kinds)
            or self._is_caption_reworded(thing)
        ):
            return False
        # The text beside a value may be another value, but that beside a count says what it is.
        names = ["label", "column", *["pair"] * (COUNT in self.noted["shape"])]
        return any(self._differs(thing, kind) for kind in names + ["id"] * is_control)

    def _is_rows_only_field(self, thing: Thing, kinds: set[str]) -> bool:
        """Such a field is often labelled after its row, so its label says little."""
        is_in_row = self.clues.is_control and self.clues.rows and is_field(thing)
        return bool(is_in_row) and {"role", "class"} <= kinds

    def has_akin_caption(self, thing: Thing) -> bool:
        noted = self.noted["label"] | self.noted["column"]
        now = marks.of_like_kinds(self.page, thing, "label")
        return any(words.is_akin(old, new) for old in noted for new in now)

    def _is_caption_reworded(self, thing: Thing) -> bool:
        gone = (self.noted["label"] | self.noted["column"]) - self.page.places.keys()
        now = marks.of_like_kinds(self.page, thing, "label")
        return any(words.is_akin(old, new) for old in gone for new in now)

    def is_in_another_section(self, thing: Thing, section: str | None) -> bool:
        """The same record may be in two lists, and the same label in two panels."""
        page, now = self.page, of_kind(self.page, thing, "section")
        if not section or not now or section in now:
            return False
        if not now.isdisjoint(self.clues.other_sections):
            return True
        # Its section is still there, and the thing is above it or under a later heading.
        own = [at for at in page.places.get(section, []) if page.owners[at].has_tag(_SUBHEADINGS)]
        later = [at for name in now for at in page.places.get(name, []) if at < thing.start]
        return bool(own) and not any(max(later, default=0) <= at < thing.start for at in own)

    def _is_of_another_record(self, thing: Thing, kinds: set[str]) -> bool:
        """A lone card is not seen as a row, but “Order 1043” is still not “Order 1042”."""
        if self.clues.rows:
            return False
        if not kinds & {*GIVEN, "link"} and self._differs(thing, "card"):
            return True
        return any(
            old != new and words.is_code(old) and words.shape(old) == words.shape(new)
            for kind in ("heading", "before")
            for old in self.noted[kind]
            for new in of_kind(self.page, thing, kind)
        )

    def _has_its_columns(self, thing: Thing) -> bool:
        noted = self.noted["columns"]
        return 2 * len(noted & of_kind(self.page, thing, "columns")) > max(len(noted), 2)

    def _has_its_form(self, thing: Thing, kinds: set[str]) -> bool:
        """The less its keys say of it, the more it must be as it was."""
        noted = self.noted
        if (self.clues.size and not thing.size) or self._has_another_icon(thing):
            return False
        is_beside_it = self._agrees(thing, "before") or self._agrees(thing, "after")
        if "heading" in noted["role"] and not (is_beside_it or self.clues.rows):  # Pages have many.
            return False
        is_known_list = "role" in kinds and noted["role"] & {"list", "table"}
        has_more_to_show = "class" in kinds or is_known_list or self._agrees(thing, "shape")
        if "pair" in kinds and not has_more_to_show:
            # A caption may get another companion, which is then mostly of another size or side.
            return is_beside_it and thing.size == self.clues.size
        if kinds & {"class", "pair"}:
            is_heading = noted["role"] & {"h1", "heading"}
            return not (is_heading and thing.has_tag(("ul", "ol", "table", "nav")))
        return self._is_as_it_was(thing, kinds)

    def _is_as_it_was(self, thing: Thing, kinds: set[str]) -> bool:
        """For a thing that is known by no more than its shape, its role or its neighbours."""
        noted, shape = self.noted, of_kind(self.page, thing, "shape")
        if (thing.size <= VALUE_SIZE) != (self.clues.size <= VALUE_SIZE) and "role" not in kinds:
            return False
        if kinds & {"shape", "slot"}:
            return not self._differs(thing, "shape")
        roles = [it - {"cell", "row"} for it in (noted["role"], of_kind(self.page, thing, "role"))]
        if any(roles) and not roles[0] & roles[1]:
            return False
        if {"before", "after"} <= kinds and thing.size == self.clues.size:
            # A label, too, stands before a figure.
            is_by_figure = any(map(stands_for_figure, noted["before"] | noted["after"]))
            is_named_by_shape = any(map(words.has_letters, noted["shape"])) and shape
            return not (is_by_figure or is_named_by_shape) or self._agrees(thing, "shape")
        return "role" in kinds or noted["shape"] == shape

    def _has_another_icon(self, thing: Thing) -> bool:
        noted = self.noted
        if WORDLESS in noted["role"] - of_kind(self.page, thing, "role"):
            return True
        if not self.clues.is_control or any(noted[kind] for kind in ("text", "says", "label")):
            return False
        # Every icon has some of the classes, so the longest, which names it, must be there.
        name = max(sorted(noted["holds"]), key=len, default=None)
        return name is not None and name not in of_kind(self.page, thing, "holds")

    def _is_a_neighbour(self, thing: Thing) -> bool:
        """It has moved into the place that the thing has left."""
        ends = [("after", thing.start), ("before", thing.end - 1)] if thing.size else []
        return any(words.plain(self.page.texts[at]) in self.noted[side] for side, at in ends)

    def _is_in_place(self, thing: Thing, kinds: set[str]) -> bool:
        """With no name to go by, its surroundings must not speak against it."""
        page, noted = self.page, self.noted
        if thing.size <= VALUE_SIZE and (labels := of_kind(page, thing, "label")):
            return any(labels & noted[it] for it in ("before", "after", "label", "heading", "in"))
        if self.clues.rows or not noted["heading"]:
            return True
        above = set(islice(headings_above(page, thing), 2))
        if not above or above & noted["heading"]:
            return True
        # Its heading may have been reworded, if that is gone and the new one is no other's.
        if above & set(self.clues.other_sections) or noted["heading"] & page.places.keys():
            return False
        is_akin = any(words.is_akin(old, new) for old in noted["heading"] for new in above)
        return is_akin or ({"class", "role"} <= kinds and thing.size > VALUE_SIZE)

    def _agrees(self, thing: Thing, kind: str) -> bool:
        return bool(self.noted[kind] & marks.of_like_kinds(self.page, thing, kind))

    def _differs(self, thing: Thing, kind: str) -> bool:
        is_told = self.noted[kind] and of_kind(self.page, thing, kind)
        return bool(is_told) and not self._agrees(thing, kind)
