"""Finding what a target names, learning from it, or stopping with the best candidates."""

import hashlib
from dataclasses import dataclass, field

import msgspec
from selectolax.lexbor import LexborNode

from catcron.protocol.errors import clip
from catcron.protocol.reasons import Reason, Why
from catcron.protocol.targets import Candidate, Clues, Doubt, Target
from catcron.targets import by_name, clues, css, matching
from catcron.targets.page import Thing
from catcron.targets.scene import Lost, Scene
from catcron.web import walls

# Beside the first clues, which the user saw being made.
LATER_CLUES_KEPT = 3

# The clues of each target, from the newest, by a digest of that target and its page's address.
Learned = dict[str, list[Clues]]


@dataclass
class Locator:
    scene: Scene
    # The address that was asked for.
    url: str
    before: Learned
    # What the thing said when it was last found, which helps to order the candidates.
    last_text: str = ""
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
            raise self.lost(self._not_found(target.title()), by_name.shortlist(page, target))
        if not (remembered := self._remembered(target)):
            return self._first_pick(target)
        if thing := matching.find(page, remembered):
            self._learn(target, thing, remembered)
            return [thing.node]
        likeliest = matching.shortlist(page, remembered, self.last_text)
        raise self.lost(self._not_found(remembered[-1].title), likeliest)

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

    def lost(self, reason: Reason, likeliest: list[Thing]) -> Lost:
        return Lost(reason, Doubt([self._candidate(each) for each in likeliest]))

    def _remembered(self, target: Target) -> list[Clues]:
        learned = self.before.get(key := self._key(target), [])
        if learned:
            self.learned[key] = learned
        return [*learned, target.clues] if target.clues else learned

    def _first_pick(self, target: Target) -> list[LexborNode]:
        page, nodes = self.scene.page, self.scene.select(target.pick or "")
        thing = page.thing_at(nodes[0]) if nodes else None
        if not nodes or thing is page.top:
            return nodes[:1]
        if thing is None or (noted := clues.describe(page, thing)) is None:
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

    def _candidate(self, thing: Thing) -> Candidate:
        page = self.scene.page
        noted = clues.describe(page, thing)
        return Candidate(
            clip(" ".join(page.text(thing).split()), 200),
            clues.place_in_words(page, thing),
            Target(clues=noted) if noted else None,
            css.exactly(self.scene.top, thing.node),
        )

    def _key(self, target: Target) -> str:
        return hashlib.sha256(msgspec.json.encode([self.url, target])).hexdigest()[:16]
