"""Finding what a target names, learning from it, or stopping with the best candidates."""

import hashlib
from dataclasses import dataclass, field

import msgspec
from selectolax.lexbor import LexborNode

from catcron.protocol.errors import clip
from catcron.protocol.reasons import Reason, Why
from catcron.protocol.targets import Candidate, Clues, Doubt, Learned, Target
from catcron.targets import by_name, clues, controls, css, matching
from catcron.targets.page import Thing
from catcron.targets.scene import Lost, Scene
from catcron.web import walls

# Beside the first clues, which the user saw being made.
LATER_CLUES_KEPT = 3


@dataclass
class Locator:
    scene: Scene
    # What tells equal targets apart, such as the address that was asked for.
    context: str
    before: Learned
    # What the thing said when it was last found, which helps to order the candidates.
    last_text: str = ""
    is_for_acting: bool = False
    # Ranking all of a page costs more than finding one thing, and is only for when it is given up.
    with_candidates: bool = True
    # The page may be about another record than when the clues were noted.
    is_any_record: bool = False
    # Of the targets that have been looked for.
    learned: Learned = field(default_factory=dict)

    def find(self, target: Target) -> list[LexborNode]:
        """Only a `selector` gives several, and only CSS gives none."""
        if target.selector:
            return self.scene.select(target.selector)
        page = self.scene.page
        if target.name:
            if thing := by_name.find(page, target):
                return [thing.node]
            raise self.lost(
                self._not_found(target.title()),
                by_name.shortlist(page, target) if self.with_candidates else [],
            )
        if not (remembered := self._remembered(target)):
            return self._first_pick(target)
        if controls.is_by_place(first := remembered[-1]):
            if len(found := controls.fitting(page, first)) == 1:
                return [found[0].node]
        elif thing := matching.find(page, remembered):
            self._learn(target, thing, remembered)
            return [thing.node]
        ranked = remembered if self.with_candidates else []
        likeliest = matching.shortlist(page, ranked, self.last_text)
        raise self.lost(self._not_found(first.title), likeliest, first.in_first_row)

    def is_in_doubt(self, target: Target) -> bool:
        """Of one that was not found: whether that is because several things could be it."""
        page = self.scene.page
        if target.name:
            return bool(by_name.named(page, target))
        return any(
            controls.fitting(page, each)
            if controls.is_by_place(each)
            else matching.Search(page, each).admitted()
            for each in self._remembered(target)
        )

    def find_ignored(self, target: Target) -> list[LexborNode]:
        """What is not there, as an advertisement often is not, leaves nothing to ignore."""
        if target.selector:
            return self.scene.select(target.selector)
        page, remembered = self.scene.page, self._remembered(target)
        if target.name:
            found = [thing] if (thing := by_name.find(page, target)) else []
        elif remembered:
            found = matching.Search(page, remembered[-1]).to_ignore()
        else:
            nodes = self.scene.select(target.pick or "")[:1]
            thing = page.thing_at(nodes[0]) if nodes else None
            if noted := thing and clues.describe_to_ignore(page, thing):
                self.learned[self._key(target)] = [noted]
                return [each.node for each in matching.Search(page, noted).to_ignore()]
            return nodes
        return [each.node for each in found]

    def lost(self, reason: Reason, likeliest: list[Thing], in_first_row: bool = False) -> Lost:
        return Lost(reason, Doubt([self._candidate(each, in_first_row) for each in likeliest]))

    def _remembered(self, target: Target) -> list[Clues]:
        learned = self.before.get(key := self._key(target), [])
        if learned:
            self.learned[key] = learned
        known = [*learned, target.clues] if target.clues else learned
        return [*map(controls.of_any_record, known)] if self.is_any_record else known

    def _describe(self, thing: Thing) -> Clues | None:
        return (controls.describe if self.is_for_acting else clues.describe)(self.scene.page, thing)

    def _first_pick(self, target: Target) -> list[LexborNode]:
        page, nodes = self.scene.page, self.scene.select(target.pick or "")
        thing = page.thing_at(nodes[0]) if nodes else None
        if not nodes or thing is page.top:
            return nodes[:1]
        if thing is None or (noted := self._describe(thing)) is None:
            raise Why.onlyByPosition.error(target.pick)
        noted.is_holder = nodes[0].mem_id != thing.elements[-1].node.mem_id
        self.learned[self._key(target)] = [noted]
        return [thing.node]

    def _learn(self, target: Target, thing: Thing, remembered: list[Clues]) -> None:
        page = self.scene.page
        if any(clues.is_current(page, thing, each) for each in remembered):
            return
        # A list that has run empty says little of how it will look again.
        if thing.size and (noted := clues.describe(page, thing, remembered[-1].is_control)):
            *later, first = remembered
            noted.is_holder = first.is_holder
            kept = [noted, *later][:LATER_CLUES_KEPT]
            self.learned[self._key(target)] = kept if target.clues else [*kept, first]

    def _not_found(self, title: str) -> Reason:
        return (Why.thingLostSignIn if walls.password_field(self.scene.top) else Why.thingLost)(
            title
        )

    def _candidate(self, thing: Thing, in_first_row: bool) -> Candidate:
        page = self.scene.page
        noted = (
            controls.describe_in_first_row(page, thing) if in_first_row else self._describe(thing)
        )
        return Candidate(
            clip(" ".join(page.text(thing).split()), 200) or (noted.title if noted else ""),
            clues.place_in_words(page, thing),
            Target(clues=noted) if noted else None,
            css.exactly(self.scene.top, thing.node),
        )

    def _key(self, target: Target) -> str:
        return hashlib.sha256(msgspec.json.encode([self.context, target])).hexdigest()[:16]
