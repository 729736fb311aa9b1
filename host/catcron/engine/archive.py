"""Exporting scripts and tasks, and importing them again. No token, key or script value goes."""

from typing import Annotated

import msgspec
from msgspec import Meta

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.structs import Data, Params
from catcron.protocol.tasks import CRONTAB_KEY, Task
from catcron.scripts.header import read_header, tidy_source
from catcron.scripts.registry import Registry, script_id
from catcron.store.scripts import Code
from catcron.store.tasks import Ledger, Record, TaskTable
from catcron.tasks.catalog import Catalog
from catcron.tasks.clock import Clock
from catcron.tasks.options import fingerprint, read_options

FORMAT = 1


class SavedScript(Data):
    source: str
    enabled: bool
    origin: str | None = None
    libraries: dict[str, str] = {}


class SavedTask(Data):
    task: Task
    # With these, the script's next `create` finds this task and makes no second one.
    fingerprint: str | None = None
    asked_by: str | None = None
    superseded: bool = False


class Archive(Params):
    format: Annotated[int, Meta(ge=1)]
    scripts: list[SavedScript]
    tasks: list[SavedTask]


class Imported(Data):
    scripts: int
    tasks: int
    already_here: int


class Archiver:
    def __init__(
        self, tasks: TaskTable, clock: Clock, catalog: Catalog, registry: Registry
    ) -> None:
        self._tasks = tasks
        self._clock = clock
        self._catalog = catalog
        self._registry = registry

    def export(self) -> Archive:
        scripts = []
        for script in self._registry.all():
            code = self._registry.code(script)
            scripts.append(SavedScript(code.source, script.enabled, script.origin, code.libraries))
        tasks = [
            SavedTask(task, ledger.fingerprint, ledger.asked_by, ledger.superseded)
            for task, ledger in map(msgspec.structs.astuple, self._tasks.everything())
        ]
        return Archive(FORMAT, scripts, tasks)

    def restore(self, archive: Archive) -> Imported:
        """All or nothing. A script or task that is already here is kept as it is."""
        if archive.format > FORMAT:
            raise CatcronError("invalidParams", f"format: {archive.format} needs a newer catcron")
        with self._registry.changing():
            scripts = [added for saved in archive.scripts if (added := self._restore_script(saved))]
            tasks = sum(self._restore_task(saved, scripts) for saved in archive.tasks)
        kept = len(archive.scripts) + len(archive.tasks) - len(scripts) - tasks
        return Imported(len(scripts), tasks, kept)

    def _restore_script(self, saved: SavedScript) -> str | None:
        registry, header = self._registry, read_header(saved.source)
        if registry.find(script_id(header)):
            return None
        for url in set(header.requires) - saved.libraries.keys():
            raise CatcronError("invalidParams", f"libraries: the text of {clip(url)} is missing")
        script = registry.install(
            header, Code(tidy_source(saved.source), saved.libraries), saved.origin
        )
        registry.set_enabled(script, saved.enabled)
        return script.id

    def _restore_task(self, saved: SavedTask, new_scripts: list[str]) -> bool:
        task, tasks = saved.task, self._tasks
        try:
            options = read_options({}, self._clock, task)
            if task.script_id is not None:
                self._registry.require(task.script_id)
        except CatcronError as error:
            raise CatcronError(error.code, f"task “{clip(task.name)}”: {error}") from None
        digest = saved.fingerprint or fingerprint(options)
        if task.key:
            twin = tasks.with_key(task.script_id, task.key)
        else:
            twin = tasks.with_fingerprint(task.script_id, digest)
        if twin and task.key == CRONTAB_KEY and task.script_id in new_scripts:
            tasks.remove(twin.task.id)  # Installing the script made it a moment ago.
        elif twin or tasks.get(task.id):
            return False
        task = msgspec.structs.replace(task, **msgspec.structs.asdict(options))
        ledger = Ledger(digest, saved.asked_by, superseded=saved.superseded)
        self._catalog.replan(Record(task, ledger))
        return True
