"""Writing an export, one item at a time, from a snapshot that the engine need not wait for."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import get_args

import msgspec

from catcron.archive.settings import carried
from catcron.protocol import archive
from catcron.protocol.archive import Secret
from catcron.protocol.errors import CatcronError
from catcron.protocol.scripts import Allowed, Script
from catcron.protocol.settings import Settings
from catcron.protocol.structs import convert
from catcron.protocol.targets import Learned
from catcron.protocol.tasks import Task
from catcron.rpc.client import Client
from catcron.scripts.rereading import grave_parts
from catcron.scripts.values import Values, storage_of
from catcron.secrets_table import secrets_of
from catcron.store import skills, vault
from catcron.store.database import Snapshot, as_json
from catcron.store.folder_names import USER_FOLDER, own_folder, shared_folder, shared_names
from catcron.store.learned import Learner
from catcron.store.tables import Store
from catcron.store.workspace import files_below
from catcron.system import paths


class Export:
    def __init__(self, everything: bool) -> None:
        self._everything = everything
        self._database = Snapshot(Path(paths.database_file()))
        self._store = Store(self._database)
        self._table = self._store.scripts
        self._values = Values(self._store)
        scripts = self._table.by_token().values()
        self._owners = {script.id: script for script in scripts}
        self._scripts = [script for script in scripts if everything or not script.stands_for_skill]
        self._task_ids: list[str] = []
        # These two are complete once `text` has ended.
        self.counts: dict[str, int] = {}
        self.secrets: list[Secret] = []
        # The passwords are read only to find copies of them in tasks and values.
        with suppress(CatcronError):
            for entry in self._store.values.unread_entries():
                self._store.values.from_keyring[entry] = vault.read(entry)
        self._locked = {script.id for script in self._scripts if self._values.unread(script)}
        self.secrets += [Secret("locked", s.name) for s in self._scripts if s.id in self._locked]

    def close(self) -> None:
        self._database.close()

    def text(self) -> Iterator[str]:
        """The JSON of an `Archive`, in pieces."""
        yield f'{{\n  "format": {archive.FULL_FORMAT if self._everything else archive.PLAIN_FORMAT}'
        yield from self._list("scripts", self._saved_scripts())
        yield from self._list("tasks", self._saved_tasks())
        if self._everything:
            table = tomllib.loads(self._database.recall("settings") or "")
            settings = convert(table, Settings, "invalidSettings")
            self.secrets += [row.secret for row in secrets_of(settings)]
            yield f',\n  "settings": {_json(carried(table), "  ")}'
            yield from self._list("values", self._saved_values())
            yield from self._list("files", self._saved_files())
            yield from self._list("skills", map(_saved_skill, skills.installed_names()))
            yield from self._list("series", self._saved_series())
        if self._everything or self.secrets:
            yield from self._list("secrets", self.secrets)
        yield "\n}\n"

    def _list(self, field: str, items: Iterable[object]) -> Iterator[str]:
        yield f',\n  "{field}": ['
        count = 0
        for count, item in enumerate(items, start=1):
            yield f"{',' if count > 1 else ''}\n    {_json(item, '    ')}"
        self.counts[field] = count
        yield "\n  ]" if count else "]"

    def _saved_scripts(self) -> Iterator[archive.SavedScript]:
        for script in self._scripts:
            code = self._table.code(script.id)
            allowed = script.allowed if self._everything and script.allowed != Allowed() else None
            yield archive.SavedScript(
                code.source,
                script.enabled,
                script.origin,
                code.libraries,
                allowed,
                grave_parts(script),
                script.edited,
                self._table.earlier_source(script) if self._everything else None,
            )

    def _saved_tasks(self) -> Iterator[archive.SavedTask]:
        for task, ledger in map(msgspec.structs.astuple, self._store.tasks.everything()):
            if task.script_id in self._locked:
                continue
            if (owner := self._owners.get(task.script_id)) and (kept := self._kept(task, owner)):
                self.secrets.append(kept)
                continue
            self._task_ids.append(task.id)
            yield archive.SavedTask(
                task,
                fingerprint=ledger.fingerprint,
                asked_by=ledger.asked_by,
                superseded=ledger.superseded,
                schedule_set_at=ledger.schedule_set_at,
                edits=ledger.edits,
                has_successor=ledger.has_successor,
                watched=self._watched(task, owner),
                learned=self._learned(task, owner),
            )

    def _saved_series(self) -> Iterator[archive.SavedSeries]:
        table = self._store.series
        for task_id in self._task_ids:
            for each in table.of_task(task_id):
                yield archive.SavedSeries(task_id, each.name, table.samples(each), each.text)

    def _watched(self, task: Task, owner: Script | None) -> str | None:
        """Without it, the first read after a move would miss what changed meanwhile."""
        text = self._store.tasks.watched_text(task.id) if self._everything else None
        return None if text and self._may_hold_password(text, owner) else text

    def _learned(self, task: Task, owner: Script | None) -> dict[Learner, Learned]:
        learners = get_args(Learner) if self._everything else ()
        found = {it: clues for it in learners if (clues := self._store.learned.get(task.id, it))}
        return {} if found and self._may_hold_password(as_json(found), owner) else found

    def _may_hold_password(self, text: str, owner: Script | None) -> bool:
        return bool(owner and (owner.config is None or self._values.redactor(owner).finds(text)))

    def _kept(self, task: Task, owner: Script) -> Secret | None:
        """Why a script's task stays behind, if it does."""
        name, text = self._values.redactor(owner).hide(task.name), as_json(task)
        if owner.stands_for_skill and not self._everything:
            return Secret("skillTask", name, owner.name)
        # With "[password]" in its place, the task would run and be wrong.
        if self._values.redactor(owner).finds(text):
            return Secret("task", name, owner.name)
        return None

    def _saved_values(self) -> Iterator[archive.SavedValue]:
        storages: defaultdict[str, list[Script]] = defaultdict(list)
        for script in self._scripts:
            storages[storage_of(script)].append(script)
        values = self._values
        for storage, sharers in storages.items():
            # Until a form has been read, nobody knows which of the values are passwords.
            if any(each.config is None for each in sharers):
                self.secrets += [Secret("values", each.name) for each in sharers]
                continue
            if (script := sharers[0]).id in self._locked:
                continue
            passwords = values.secret_names(script)
            for name, value in self._store.values.all(storage).items():
                # A script may have copied its password into another value.
                if name in passwords or (passwords and values.redactor(script).finds(value)):
                    self.secrets.append(Secret("password", name, script.name))
                else:
                    yield archive.SavedValue(script.id, name, value)

    def _saved_files(self) -> Iterator[archive.FolderFile]:
        tasks = (record.task for record in self._store.tasks.everything())
        owners: dict[str, dict[str, str]] = {
            USER_FOLDER: {},
            **{script.id: {"script_id": script.id} for script in self._scripts},
            **{own_folder(task.id): {"task_id": task.id} for task in tasks if not task.script_id},
            **{shared_folder(name): {"folder": name} for name in shared_names()},
        }
        for folder, owner in owners.items():
            for path, data in _contents_of(Path(paths.workspace_folder(folder))):
                yield archive.FolderFile(path, data, **owner)


def write_export(job: archive.WriteExport, engine: Client) -> None:
    try:
        with (
            closing(Export(job.everything)) as export,
            open(job.path, "w", encoding="utf-8") as out,
        ):
            out.writelines(export.text())
    except OSError as error:
        raise CatcronError("storage", str(error)) from None


def _saved_skill(name: str) -> archive.SavedSkill:
    return archive.SavedSkill(dict(_contents_of(skills.skill_folder(name))))


def _contents_of(folder: Path) -> Iterator[tuple[str, bytes]]:
    """A file that a run deletes meanwhile is passed over."""
    for path in files_below(folder):
        with suppress(FileNotFoundError):
            yield path, (folder / path).read_bytes()


def _json(value: object, margin: str) -> str:
    if isinstance(value, archive.SavedSeries):  # Each sample would take four lines.
        return as_json(value)
    return msgspec.json.format(msgspec.json.encode(value)).decode().replace("\n", f"\n{margin}")
