"""Looking once a day whether a script's address has a newer version. Nothing is installed."""

import asyncio
import logging
from dataclasses import dataclass

from catcron.engine.workers.pool import Workers
from catcron.protocol.browser.scripts import Notice
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.scripts import FindUpdate
from catcron.protocol.reasons import Why
from catcron.protocol.scripts import Script
from catcron.scripts.registry import Registry
from catcron.store.settings import SettingsFile
from catcron.store.tables import Store
from catcron.tasks.clock import DAY_MS, Clock

FIRST_SECONDS = 60
ROUND_SECONDS = 3600
JOB_SECONDS = 60

log = logging.getLogger(__name__)


@dataclass
class Updates:
    store: Store
    registry: Registry
    workers: Workers
    clock: Clock
    settings: SettingsFile

    def __post_init__(self) -> None:
        self._rounds = asyncio.create_task(self._keep_looking())

    def stop(self) -> None:
        self._rounds.cancel()

    def scripts(self) -> list[Script]:
        fetched = (it for it in self.registry.all() if (it.origin or "").startswith("http"))
        return [script for script in fetched if not script.stands_for_skill]

    async def look_at_those_due(self) -> None:
        """A script's day begins when it is first seen here, since it has just been fetched."""
        notes, now = self.store.notes, self.clock.now()
        for script in self.scripts() if self.settings.current().check_updates else []:
            last = notes.detail(script.id, "lookedForUpdate", "")
            if not script.enabled or (last and abs(now - int(last)) < DAY_MS):
                continue
            try:
                notes.add(script.id, "lookedForUpdate", "", str(now))
                if last and await self.look(script):
                    notice = Notice(script.name, Why.newerVersion(), script_id=script.id)
                    with self.store.transaction():
                        self.store.notices.add(notice)
            except (CatcronError, OSError) as error:
                log.warning("script %s: no look for an update: %r", script.id, str(error))

    async def look(self, script: Script) -> bool:
        """Whether there is a version that the user has not been told of."""
        version = await self.workers.run(FindUpdate(script), JOB_SECONDS)
        if (now := self.registry.find(script.id)) is None or now.revision != script.revision:
            return False
        known = self.store.notes.names(script.id, "update")
        if version is None:
            self.store.notes.remove(script.id, "update")
        else:
            self.store.notes.add(script.id, "update", version)
        return version not in (None, *known)

    async def _keep_looking(self) -> None:
        await asyncio.sleep(FIRST_SECONDS)
        while True:
            await self.look_at_those_due()
            await asyncio.sleep(ROUND_SECONDS)


async def check_now(updates: Updates) -> dict[str, str]:
    """For each script whose address could not be read, why."""
    failures = {}
    for script in updates.scripts():
        try:
            await updates.look(script)
        except CatcronError as error:
            failures[script.id] = str(error)
    return failures
