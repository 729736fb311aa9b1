"""Work in folders of files. Each has a thread: its work stays in order, and holds up no other."""

import asyncio
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from catcron.engine.changes import Changes
from catcron.store.database import Database
from catcron.store.settings import SettingsFile
from catcron.store.workspace import Workspace
from catcron.system import paths

T = TypeVar("T")


class Folders:
    def __init__(self, settings: SettingsFile, database: Database, changes: Changes) -> None:
        self._settings = settings
        self._database = database
        self._changes = changes
        self._threads: dict[str, ThreadPoolExecutor] = {}
        self._queued: Counter[str] = Counter()

    async def use(self, name: str, work: Callable[[Workspace], T]) -> T:
        """The work is done even if its caller leaves."""
        self._database.require_in_place()
        quota = self._settings.current().workspace_quota_mb
        workspace = Workspace(Path(paths.workspace_folder(name)), quota)
        if name not in self._threads:
            self._threads[name] = ThreadPoolExecutor(max_workers=1)
        self._queued[name] += 1
        done = asyncio.wrap_future(self._threads[name].submit(work, workspace))
        done.add_done_callback(lambda _: self._release(name))
        return await asyncio.shield(done)

    async def change(self, name: str, work: Callable[[Workspace], T]) -> T:
        """As `use`, and dashboards then look again."""
        result = await self.use(name, work)
        self._changes.announce()
        return result

    async def remove(self, name: str) -> None:
        """Delete on the folder's thread, so that writes still queued cannot recreate it."""
        await self.use(name, Workspace.erase)

    def _release(self, name: str) -> None:
        self._queued[name] -= 1
        if not self._queued[name]:
            del self._queued[name]
            self._threads.pop(name).shutdown(wait=False)
