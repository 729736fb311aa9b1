"""Waiting for what a step needs, in the page and in its frames."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from catcron.engine.browser.tab import MAX_COPY_CHARACTERS, Tab
from catcron.engine.steps.mending import Mender
from catcron.protocol.addresses import shown_page
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.steps import LookFor, Sight
from catcron.protocol.reasons import Why, Words
from catcron.protocol.targets import Learned, Target
from catcron.web.hosts import host_of

POLL_SECONDS = 0.1
# Each look costs a copy of the page, so a long wait looks less often.
SLOWEST_POLL_SECONDS = 1


class NotFound(CatcronError):
    """Nothing was done. Only an `absent` thing may be passed over."""

    def __init__(self, sight: Sight, problem: Words) -> None:
        super().__init__("notFound", sight.wall or problem)
        self.sight = sight


@dataclass
class Finder:
    tab: Tab
    ask_worker: Callable[[LookFor], Awaitable[Sight]]
    steady: Callable[[], float]
    learned: Learned = field(default_factory=dict)
    # Those of all the steps, in their order.
    targets: list[Target] = field(default_factory=list)
    # A step has gone to a record that need not be the one of the recording.
    is_any_record: bool = False
    mender: Mender | None = None
    _used: list[tuple[Target, Target]] = field(default_factory=list)

    async def wait_or_mend(self, target: Target, deadline: float) -> Sight:
        """For a control. A model's choice counts only while the recorded one is not there."""
        if not (mender := self.mender):
            return await self.wait_for(target, deadline, is_control=True)
        occurrence = self._occurrence(target)
        if chosen := mender.earlier_choice(target, occurrence):
            await self.tab.settle("body")  # The recorded one may be back, and be drawn late.
            for each in (target, chosen):
                if (sight := await self.look(each, deadline, is_control=True)).presence == "there":
                    self._used.append((target, each))
                    return sight
        try:
            return await self.wait_for(target, deadline, is_control=True)
        except NotFound as error:
            sight = await self.look(target, deadline, is_control=True, with_choices=True)
            if sight.wall or self.bad_answer() or not sight.choices:
                raise
            if not (chosen := await mender.choose(target, occurrence, sight.choices)):
                raise error from None
        self._used.append((target, chosen))
        return await self.wait_for(chosen, deadline, is_control=True)

    def as_used(self, target: Target | None) -> Target | None:
        """The control that a step has used in its place, if one has."""
        return next((used for asked, used in reversed(self._used) if asked == target), target)

    async def wait_for(self, target: Target | None, deadline: float, **wanted: Any) -> Sight:
        pause = POLL_SECONDS
        while True:
            is_last = self.steady() >= deadline
            sight = await self.look(target, deadline, with_candidates=is_last, **wanted)
            if sight.presence == "there":
                return sight
            if is_last:
                raise NotFound(sight, self.bad_answer() or sight.problem or "")
            await asyncio.sleep(pause := min(1.2 * pause, SLOWEST_POLL_SECONDS))

    async def look(self, target: Target | None, deadline: float, **wanted: Any) -> Sight:
        """Once the page can be read: the tab may be between two."""
        while True:
            try:
                await self.tab.calm()
                sight = await self._look_everywhere(target, wanted)
                self.learned |= sight.learned
                return sight
            except CatcronError as error:
                if error.code not in ("browser", "notFound") or self.steady() >= deadline:
                    raise
            await asyncio.sleep(POLL_SECONDS)

    def bad_answer(self) -> Words | None:
        """Of the page that was last read."""
        status = self.tab.status
        return Why.answeredBadly(shown_page(self.tab.url), status) if status >= 400 else None

    async def _look_everywhere(self, target: Target | None, wanted: dict[str, Any]) -> Sight:
        sight, noted = await self._look_in(0, None, target, wanted), target and target.clues
        if (noted and not noted.frame) or (not noted and sight.presence != "absent"):
            return sight
        if noted:
            sight = Sight("absent", problem=Why.thingLost(noted.title), wall=sight.wall)
        inner = [
            await self._look_in(frame.id, host_of(frame.url), target, wanted)
            for frame in await self.tab.frames()
            if not noted or noted.frame == host_of(frame.url)
        ]
        found = [each for each in inner if each.presence != "absent"]
        if target and len(found) > 1:
            return Sight("unsure", problem=Why.severalMatch(target.title()))
        return found[0] if found else inner[0] if noted and inner else sight

    async def _look_in(
        self, frame_id: int, host: str | None, target: Target | None, wanted: dict[str, Any]
    ) -> Sight:
        find = [css] if (css := target and (target.selector or target.pick)) else []
        page = await self.tab.read("body", find, max_length=MAX_COPY_CHARACTERS, frame_id=frame_id)
        job = LookFor(
            page,
            target,
            learned=self.learned,
            occurrence=self._occurrence(target),
            frame=host,
            is_any_record=self.is_any_record,
            **wanted,
        )
        sight = await self.ask_worker(job)
        sight.frame_id = frame_id
        return sight

    def _occurrence(self, target: Target | None) -> int:
        return sum(it == target for it in takewhile(lambda it: it is not target, self.targets))
