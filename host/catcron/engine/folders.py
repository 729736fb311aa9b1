"""Work in scripts' folders, on one thread, so that it happens in the order that was asked."""

import asyncio
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from catcron.store.settings import SettingsFile
from catcron.store.workspace import Workspace
from catcron.system import paths

T = TypeVar("T")


class Folders:
    def __init__(self, settings: SettingsFile) -> None:
        self._settings = settings
        self._thread = ThreadPoolExecutor(max_workers=1)

    async def use(self, script_id: str | None, work: Callable[[Workspace], T]) -> T:
        quota = self._settings.current().workspace_quota_mb
        workspace = Workspace(Path(paths.workspace_folder(script_id)), quota)
        return await asyncio.wrap_future(self._thread.submit(work, workspace))

    async def remove(self, script_id: str) -> None:
        """Delete on the file thread, so that writes still queued cannot recreate the folder."""
        folder = paths.workspace_folder(script_id)
        deletion = self._thread.submit(shutil.rmtree, folder, ignore_errors=True)
        await asyncio.shield(asyncio.wrap_future(deletion))
