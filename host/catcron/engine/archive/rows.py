"""Adding an import's scripts, values and tasks. One that is already here is kept as it is."""

from collections.abc import Iterator
from dataclasses import dataclass

import msgspec

from catcron.archive.staging import Piece, twin_of
from catcron.protocol.archive import Imported, SavedScript, SavedTask, SavedValue
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.scripts import Allowed, Header
from catcron.protocol.settings import Settings
from catcron.protocol.tasks import Task
from catcron.protocol.user_config import UserConfig
from catcron.rpc.slices import Sliced
from catcron.scripts.header import between_passes, tidy_source
from catcron.scripts.installer import Installer, Staged
from catcron.scripts.registry import Registry, script_id
from catcron.scripts.rereading import withhold_all_but
from catcron.scripts.values import Values, storage_of
from catcron.store.scripts import Code
from catcron.store.skills import skill_names
from catcron.store.tables import Store
from catcron.store.tasks import Ledger, Record
from catcron.tasks import approvals
from catcron.tasks.callers import USER
from catcron.tasks.catalog import Catalog
from catcron.tasks.options.rules import fingerprint, read_options


@dataclass
class Rows:
    """For one import, whose tally it keeps."""

    store: Store
    catalog: Catalog
    registry: Registry
    installer: Installer
    settings: Settings
    imported: Imported
    # The skills that this import installs.
    new_skills: list[str]

    def __post_init__(self) -> None:
        self._skills = set(skill_names())

    def add(self, piece: Piece) -> Sliced[None]:
        try:
            new_script = yield from self._stage_if_new(piece)
            with self.registry.changing(), self.store.database.savepoint():
                self._add(piece, new_script)
        except CatcronError as error:
            if error.code == "storage":
                raise
            # It was checked, so what is here has changed since, or has used up a limit.
            self.imported.warnings.append(f"{_name(piece)} was left out: {error}")

    def _stage_if_new(self, piece: Piece) -> Sliced[tuple[Header, Staged] | None]:
        if not (saved := piece.script):
            return None
        if not (header := piece.header):
            raise CatcronError("invalidScript", "the import was begun by an older catcron")
        if self.registry.find(script_id(header)):
            return None
        yield from between_passes(saved.source)
        code = Code(tidy_source(saved.source), saved.libraries)
        staged = yield from self.installer.stage(code)
        if saved.earlier_source is not None:
            earlier = yield from self.store.scripts.add_code(Code(saved.earlier_source, {}))
            staged = staged._replace(earlier_key=earlier)
        return header, staged

    def _add(self, piece: Piece, new_script: tuple[Header, Staged] | None) -> None:
        if series := piece.series:
            if self.store.tasks.get(series.task_id):  # Or else its twin here has its own.
                self.store.series.add(series.task_id, series.name, series.samples, series.text)
        elif (
            piece.script
            and new_script
            and self._add_script(piece.script, piece.config, *new_script)
        ):
            self.imported.scripts += 1
        elif piece.value and self._add_value(piece.value):
            self.imported.values += 1
        elif piece.task and self._add_task(piece.task, piece.replaces_own_task):
            self.imported.tasks += 1
        else:
            self.imported.already_here += 1

    def _add_script(
        self, saved: SavedScript, config: UserConfig | None, header: Header, code: Staged
    ) -> bool:
        registry = self.registry
        if registry.find(script_id(header)):  # The user has installed it meanwhile.
            return False
        withheld = withhold_all_but(header, saved.confirmed)
        added = self.installer.install(header, code, saved.origin, saved.edited, withheld).id
        if withheld:
            self.imported.warnings.append(
                f"the script “{clip(header.name)}” does not have these until you install it "
                f"again: {clip(', '.join(withheld), 300)}"
            )
        if config:
            registry.set_config(registry.require(added), config)
        if saved.allowed:
            registry.set_allowed(
                registry.require(added), self._still_allowed(saved.allowed, header.name)
            )
        self.installer.set_enabled(registry.require(added), saved.enabled)
        return True

    def _still_allowed(self, allowed: Allowed, script_name: str) -> Allowed:
        """What has the same name here is not what the user allowed there."""
        skills = [name for name in allowed.skills if name in self.new_skills]
        dropped = [f"the MCP server “{clip(name)}”" for name in allowed.mcp]
        dropped += [f"the skill “{clip(name)}”" for name in allowed.skills if name not in skills]
        self.imported.warnings += [
            f"the script “{clip(script_name)}” may not use {each} until you allow it here "
            "(`catcron script allow`)"
            for each in dropped
        ]
        return msgspec.structs.replace(allowed, mcp=[], skills=skills)

    def _add_value(self, saved: SavedValue) -> bool:
        script = self.registry.require(saved.script_id)
        if self.store.values.get(storage_of(script), saved.name) is not None:
            return False
        Values(self.store).write(script, {saved.name: saved.value})
        return True

    def _add_task(self, saved: SavedTask, replaces_twin: bool) -> bool:
        task, tasks = saved.task, self.store.tasks
        options = read_options({}, task)
        if task.script_id is not None:
            self.registry.require(task.script_id)
        digest = saved.fingerprint or fingerprint(options)
        twin = twin_of(saved, tasks)
        if tasks.get(task.id) or (twin and not replaces_twin):
            return False
        if twin:
            self.catalog.remove(USER, twin.task.id)
        task = msgspec.structs.replace(task, **msgspec.structs.asdict(options))
        ledger = Ledger(
            digest,
            saved.asked_by,
            superseded=saved.superseded,
            schedule_set_at=saved.schedule_set_at,
            edits=saved.edits,
            has_successor=saved.has_successor,
        )
        approvals.follow_import(task)
        self.catalog.restore(Record(task, ledger))
        if task.needs_approval:
            self.imported.warnings.append(f"the task “{clip(task.name)}” waits for your approval")
        tasks.set_watched_text(task.id, saved.watched)
        for learner, learned in saved.learned.items():
            self.store.learned.put(task.id, learner, learned)
        if lacking := ", ".join(self._lacking(task)):
            warning = f"the task “{clip(task.name)}” needs what is not here: {lacking}"
            self.imported.warnings.append(warning)
        return True

    def _lacking(self, task: Task) -> Iterator[str]:
        if task.model_id and not self.settings.knows_model(task.model_id):
            yield f"the model “{clip(task.model_id)}”"
        for name in task.skills if isinstance(task.skills, list) else []:
            if name not in self._skills:
                yield f"the skill “{clip(name)}”"
        for name in task.mcp or []:
            if name not in self.settings.mcp:
                yield f"the MCP server “{clip(name)}”"
        for name in task.deliver or []:
            if name not in self.settings.channels:
                yield f"the channel “{clip(name)}”"


def _name(piece: Piece) -> str:
    if piece.series:
        return f"the series “{clip(piece.series.name)}”"
    if piece.task:
        return f"the task “{clip(piece.task.task.name)}”"
    return f"the value “{clip(piece.value.name)}”" if piece.value else "a script"
