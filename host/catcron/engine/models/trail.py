"""Noting what a model does in its tab, so that the user can have it repeated without the model."""

from contextlib import suppress
from dataclasses import dataclass, field

from catcron.engine.browser.tab import MAX_COPY_CHARACTERS, Tab
from catcron.engine.workers.pool import Workers
from catcron.protocol.browser.actions import Effects
from catcron.protocol.browser.tabs import ShownHtml
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.steps import NoteAction
from catcron.protocol.jobs.turns import PageAction
from catcron.protocol.keys import spelled
from catcron.protocol.recording import Gesture, Trace

JOB_SECONDS = 60


@dataclass
class Trail:
    """No failure here fails the action. It leaves a trace that cannot become a step."""

    workers: Workers
    traces: list[Trace] = field(default_factory=list)

    @property
    def has_actions(self) -> bool:
        return any(each.gesture.kind != "open" for each in self.traces)

    def opened(self, url: str) -> None:
        self.traces.append(Trace(Gesture("open", 0, url)))

    async def copy_page(self, tab: Tab, reference: str | None = None) -> ShownHtml | None:
        with suppress(CatcronError):
            return await tab.read("body", max_length=MAX_COPY_CHARACTERS, reference=reference)
        return None

    async def acted(
        self, tab: Tab, wanted: PageAction, before: ShownHtml | None, effects: Effects | None
    ) -> None:
        """With no `effects`, the action was made and its page did not load."""
        action, reference = wanted.action, wanted.reference
        value = spelled(action.key) if action.key else action.value
        gesture = Gesture(action.kind, 0, before.url if before else tab.url, reference, value=value)
        trace = Trace(gesture, (effects and effects.control) or reference)
        trace.is_link = bool(effects and effects.followed_link)
        with suppress(CatcronError):
            if before and effects:
                await tab.settle("body")
                element = next(iter(before.matches.get(reference, [])), None)
                job = NoteAction(trace, before, element, await self.copy_page(tab))
                trace = await self.workers.run(job, JOB_SECONDS)
        self.traces.append(trace)
