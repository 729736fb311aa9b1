"""Importing, all or nothing, without holding up the engine.

A worker checks the whole export and stages it. Renaming the staged folder is the point of no
return. From then on it is applied in slices, and an engine that is killed leaves it to the next.
"""

import asyncio
import logging
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from catcron.archive.secrets import in_words
from catcron.archive.settings import additions
from catcron.archive.staging import HEAD, ROWS, Head, Piece
from catcron.engine.archive.rows import Rows
from catcron.engine.browser.script_feed import ScriptFeeds
from catcron.engine.workers.pool import Workers
from catcron.protocol.archive import Imported, PlaceFiles, Present, StageImport
from catcron.protocol.errors import CatcronError
from catcron.protocol.structs import decode
from catcron.rpc.slices import Sliced, to_its_end
from catcron.scripts.installer import Installer
from catcron.scripts.registry import Registry
from catcron.store.settings import KeyPath, SettingsFile
from catcron.store.tables import Store
from catcron.system import paths
from catcron.tasks.catalog import Catalog
from catcron.tasks.clock import Clock
from catcron.tasks.slices import in_slices

SLICE_SECONDS = 0.003
JOB_SECONDS = 3600
RETRY_SECONDS = 5
MAX_WARNINGS = 100

log = logging.getLogger(__name__)


@dataclass
class Importer:
    store: Store
    clock: Clock
    catalog: Catalog
    registry: Registry
    installer: Installer
    settings: SettingsFile
    workers: Workers
    feeds: ScriptFeeds

    def __post_init__(self) -> None:
        self._draft = Path(paths.import_folder(), "draft")
        self._accepted = Path(paths.import_folder(), "accepted")
        self._turn = asyncio.Lock()
        self._applying: asyncio.Task[Imported | CatcronError] | None = None
        self._stopped = False

    def is_busy(self) -> bool:
        return self._applying is not None and not self._applying.done()

    def resume(self) -> None:
        """Go on with an import that a kill or a full disk cut short."""
        if not self._stopped and not self.is_busy() and self._accepted.exists():
            self._applying = asyncio.create_task(self._apply_or_keep())

    def stop(self) -> None:
        self._stopped = True
        if self._applying:
            self._applying.cancel()

    async def restore(self, source: str | bytes) -> Imported:
        """The source is the path of an export or a backup, or its bytes."""
        async with self._turn:
            await self._finish()
            await asyncio.to_thread(shutil.rmtree, paths.import_folder(), ignore_errors=True)
            try:
                await self._stage(source)
                self._draft.rename(self._accepted)
            except BaseException:
                await asyncio.to_thread(shutil.rmtree, paths.import_folder(), ignore_errors=True)
                raise
            imported = await self._finish()
            assert imported
            return imported

    def present(self) -> Present:
        settings = self.settings.current()
        return Present([it.id for it in self.registry.all()], [*settings.models], [*settings.mcp])

    async def _stage(self, source: str | bytes) -> None:
        self._draft.mkdir(parents=True)
        if isinstance(source, bytes):
            given = self._draft / "export.json"
            await asyncio.to_thread(given.write_bytes, source)
            source = str(given)
        await self.workers.run(StageImport(source, str(self._draft), self.present()), JOB_SECONDS)
        if changes := self._settings_changes(_head(self._draft))[0]:
            self.settings.rehearse(changes)
        self.store.database.require_in_place()

    async def _finish(self) -> Imported | None:
        """The work goes on even if the caller leaves."""
        self.resume()
        if self._applying is None or self._applying.done():
            return None
        if isinstance(outcome := await asyncio.shield(self._applying), CatcronError):
            raise outcome
        return outcome

    async def _apply_or_keep(self) -> Imported | CatcronError:
        try:
            imported = await self._apply()
            self._accepted.rename(self._draft)
        except (CatcronError, OSError) as error:
            log.error("an import is held up: %s", error)
            asyncio.get_running_loop().call_later(RETRY_SECONDS, self.resume)
            return CatcronError("storage", f"{error}. The import goes on once that is mended")
        await asyncio.to_thread(shutil.rmtree, paths.import_folder(), ignore_errors=True)
        return imported

    async def _apply(self) -> Imported:
        head = _head(self._accepted)
        changes, warnings = self._settings_changes(head)
        if changes:
            self.settings.change(changes)
        settings = self.settings.current()
        job = PlaceFiles(str(self._accepted), settings.workspace_quota_mb)
        imported = await self.workers.run(job, JOB_SECONDS)
        rows = Rows(
            self.store,
            self.catalog,
            self.registry,
            self.installer,
            settings,
            imported,
            head.new_skills,
        )
        with (self._accepted / ROWS).open("rb") as lines:
            steps = _adding(rows, lines)
            await to_its_end(in_slices(steps, self.registry.changing, self.clock, SLICE_SECONDS))
        self.feeds.send()
        imported.settings = len(changes)
        imported.secrets = [
            in_words(secret)
            for secret in head.secrets
            if secret.kind != "channel" or ("channels", secret.name) in changes
        ]
        warnings += head.warnings + imported.warnings
        imported.warnings = warnings[:MAX_WARNINGS]
        if more := len(warnings[MAX_WARNINGS:]):
            imported.warnings.append(f"there are {more:,} more warnings like these")
        return imported

    def _settings_changes(self, head: Head) -> tuple[dict[KeyPath, object], list[str]]:
        changes, warnings = additions(
            head.settings, self.settings.written(), self.store.tasks.count() > 0
        )
        for name in head.servers.keys() - self.settings.current().mcp:
            changes["mcp", name] = msgspec.to_builtins(head.servers[name])
        return changes, warnings


def _adding(rows: Rows, lines: Iterable[bytes]) -> Sliced[None]:
    for line in lines:
        yield
        yield from rows.add(decode(line, Piece))


def _head(folder: Path) -> Head:
    return decode((folder / HEAD).read_bytes(), Head)
