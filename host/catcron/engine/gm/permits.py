"""Holding a request to a host that the header lacks, while the user is asked about it."""

import asyncio
from dataclasses import dataclass

from catcron.engine.browser.context import Context
from catcron.protocol.scripts import Script
from catcron.scripts import grants
from catcron.scripts.reach import MOST_ASKED, Reach
from catcron.scripts.registry import Registry
from catcron.tasks.clock import Clock
from catcron.web.hosts import host_of

ANSWER_SECONDS = 60
POLL_SECONDS = 0.2


@dataclass
class Permits:
    reach: Reach
    registry: Registry
    clock: Clock

    def __post_init__(self) -> None:
        # By script and host, until when an answer is waited for.
        self._deadlines: dict[tuple[str, str], float] = {}

    async def once_allowed(self, script: Script, url: str, page: Context, seconds: float) -> Script:
        """A question that has gone unanswered holds no later request up."""
        key, now = (script.id, host := host_of(url)), self.clock.steady()
        refused = self.reach.refused(script)
        error = self.reach.refuse(script, host)
        self._deadlines = {it: end for it, end in self._deadlines.items() if end > now}
        if host not in refused and len(refused) < MOST_ASKED and page.browsers.any_open():
            self._deadlines[key] = now + ANSWER_SECONDS
        deadline = min(self._deadlines.get(key, now), now + seconds)
        while self.clock.steady() < deadline and host in self.reach.refused(script):
            await asyncio.sleep(POLL_SECONDS)
        current = self.registry.find(script.id)
        if not (current and current.enabled and grants.may_request(current, url, page.where.url)):
            raise error
        return current
