"""Work in scripts' folders. Each has a thread: its work stays in order, and holds up no other."""

import asyncio
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from catcron.store.database import Database
from catcron.store.settings import SettingsFile
from catcron.store.workspace import Workspace
from catcron.system import paths

T = TypeVar("T")


class Folders:
    def __init__(self, settings: SettingsFile, database: Database) -> None:
        self._settings = settings
        self._database = database
        self._threads: dict[str | None, ThreadPoolExecutor] = {}
        self._queued: Counter[str | None] = Counter()

    async def use(self, script_id: str | None, work: Callable[[Workspace], T]) -> T:
        """The work is done even if its caller leaves."""
        self._database.require_in_place()
        quota = self._settings.current().workspace_quota_mb
        workspace = Workspace(Path(paths.workspace_folder(script_id)), quota)
        if script_id not in self._threads:
            self._threads[script_id] = ThreadPoolExecutor(max_workers=1)
        self._queued[script_id] += 1
        done = asyncio.wrap_future(self._threads[script_id].submit(work, workspace))
        done.add_done_callback(lambda _: self._release(script_id))
        return await asyncio.shield(done)

    async def remove(self, script_id: str) -> None:
        """Delete on the folder's thread, so that writes still queued cannot recreate it."""
        await self.use(script_id, Workspace.erase)

    def _release(self, script_id: str | None) -> None:
        self._queued[script_id] -= 1
        if not self._queued[script_id]:
            del self._queued[script_id]
            self._threads.pop(script_id).shutdown(wait=False)
