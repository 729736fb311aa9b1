"""Checking a whole export before any of it is imported, and staging it."""

import codecs
import gc
import mmap
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Raw

from catcron.archive.backup import Backup
from catcron.archive.backup_agent import AgentPart
from catcron.archive.backup_zip import is_zip
from catcron.archive.staging import FILES, HEAD, ROWS, Head, Piece
from catcron.protocol import archive
from catcron.protocol.addresses import has_login, hide_watched, without_login
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.reasons import Why
from catcron.protocol.scripts import Header
from catcron.protocol.structs import Params, decode
from catcron.protocol.tasks import CRONTAB_KEY, Task
from catcron.protocol.user_config import UserConfig
from catcron.rpc.client import Client
from catcron.scripts.config_syntax import read_config
from catcron.scripts.header import config_block, read_header, tidy_source
from catcron.scripts.registry import script_id
from catcron.skills.install import check_files
from catcron.store import vault
from catcron.store.folder_upgrade import is_in_prompt
from catcron.store.skills import installed_names
from catcron.store.workspace import Workspace
from catcron.system.files import write_atomically
from catcron.tasks.options.rules import fingerprint, read_options, tidy_folder

T = TypeVar("T")

SAMPLES_A_PIECE = 1000

_NO_LONGER_SHARED = (
    "your own tasks shared one folder when this export was made. Each now has its own, with the "
    "files that its prompt names. To give a task all of them: catcron task edit TASK --folder user"
)


class _Version(msgspec.Struct):
    format: Annotated[int, Meta(ge=1)]


class _Unread(Params):
    """An `Archive` whose items are decoded one at a time, so that its size does not matter."""

    format: int
    scripts: list[Raw]
    tasks: list[Raw]
    settings: dict[str, Any] = {}
    secrets: list[archive.Secret] = []
    values: list[Raw] = []
    files: list[Raw] = []
    skills: list[Raw] = []
    series: list[Raw] = []


def stage(job: archive.StageImport, engine: Client) -> None:
    try:
        return _stage(Path(job.path), Path(job.folder), job.present, engine)
    except OSError as error:
        refusal = CatcronError("storage", f"nothing was imported: {error}")
    except CatcronError as error:
        refusal = CatcronError(error.code, str(error))
    # The first error's traceback keeps the export mapped, and Windows lets nobody change it then.
    gc.collect()
    raise refusal


def _stage(path: Path, folder: Path, present: archive.Present, engine: Client) -> None:
    if not path.is_absolute() or not path.is_file():
        raise CatcronError("notFound", f"path: there is no file at the absolute path {path}")
    backup = Backup(present).read(path) if is_zip(path) else None
    if backup:
        backup.download_the_rest(engine)
    export = decode(msgspec.json.encode(backup.export), _Unread) if backup else _open(path)
    checker = _Checker(export, present.scripts, folder)
    _write_lines(folder / ROWS, checker.rows())
    _write_lines(folder / FILES, checker.files())
    new_skills = sorted(checker.skills - {*installed_names()})
    head = Head(export.settings, export.secrets, new_skills, checker.warnings)
    if backup:
        _take_keys(backup.agent, head)
    write_atomically(folder / HEAD, msgspec.json.encode(head))


def _take_keys(agent: AgentPart, head: Head) -> None:
    """Last, so that a backup that is refused leaves none behind."""
    head.servers = agent.servers
    try:
        vault.save_all(agent.keys)
    except CatcronError as error:
        head.secrets = agent.secrets
        head.warnings.append(f"its keys were not kept: {error}")


class _Checker:
    def __init__(self, export: _Unread, installed_scripts: list[str], folder: Path) -> None:
        self._export = export
        self._installed = set(installed_scripts)
        self._new: set[str] = set()
        self._user_tasks: dict[str, Task] = {}
        self.warnings: list[str] = []
        # The names of the export's skills, once `files` has ended.
        self.skills: set[str] = set()
        # Never written to. It only judges paths.
        self._workspace = Workspace(folder / "paths", 0)

    def rows(self) -> Iterator[Piece]:
        for script in _each("scripts", self._export.scripts, archive.SavedScript):
            header = self._check_script(script)
            yield Piece(script=script, header=header, config=_config_of(script.source))
        for value in _each("values", self._export.values, archive.SavedValue):
            with _naming(f"value “{clip(value.name)}”"):
                self._check_owner(value.script_id)
            yield Piece(value=value)
        for saved in _each("tasks", self._export.tasks, archive.SavedTask):
            task = saved.task
            _drop_login(task)
            with _naming(f"task “{clip(task.name)}”"):
                options = read_options({}, task)
                self._check_owner(task.script_id)
            saved.fingerprint = saved.fingerprint or fingerprint(options)
            if task.script_id is None:
                self._user_tasks[task.id] = task
            is_own = task.key == CRONTAB_KEY and task.script_id in self._new
            yield Piece(task=saved, replaces_own_task=is_own)
        for series in _each("series", self._export.series, archive.SavedSeries):
            for at in range(0, len(series.samples), SAMPLES_A_PIECE):
                some = series.samples[at : at + SAMPLES_A_PIECE]
                yield Piece(series=msgspec.structs.replace(series, samples=some))

    def files(self) -> Iterator[Piece]:
        for file in _each("files", self._export.files, archive.FolderFile):
            with _naming("files"):
                self._check_file(file)
            yield Piece(file=file)
            if self._export.format <= archive.LAST_FORMAT_WITH_ONE_FOLDER and not file.script_id:
                yield from self._copies_for_tasks(file)
        for skill in _each("skills", self._export.skills, archive.SavedSkill):
            with _naming("skills"):
                self.skills.add(check_files(skill.files).name)
            yield Piece(skill=skill)

    def _check_file(self, file: archive.FolderFile) -> None:
        if sum(owner is not None for owner in (file.script_id, file.task_id, file.folder)) > 1:
            raise CatcronError("invalidParams", "give only one of scriptId, taskId and folder")
        self._check_owner(file.script_id)
        if file.task_id is not None and file.task_id not in self._user_tasks:
            problem = f"taskId: the export has no task “{clip(file.task_id)}” of the user's own"
            raise CatcronError("notFound", problem)
        if file.folder is not None:
            file.folder = tidy_folder(file.folder)
        self._workspace.has(file.path)

    def _copies_for_tasks(self, file: archive.FolderFile) -> Iterator[Piece]:
        """An export has no transcripts, so only a prompt can show whose a file was."""
        askers = [task for task in self._user_tasks.values() if task.mode == "internal"]
        if askers:
            self.warnings = [_NO_LONGER_SHARED]
        for task in askers:
            if is_in_prompt(file.path, task):
                yield Piece(file=archive.FolderFile(file.path, file.data, task_id=task.id))

    def _check_script(self, script: archive.SavedScript) -> Header:
        header = read_header(script.source)
        with _naming(f"script “{clip(header.name)}”"):
            for url in set(header.requires) - script.libraries.keys():
                missing = f"libraries: the text of {clip(url)} is missing"
                raise CatcronError("invalidParams", missing)
        self._new |= {script_id(header)} - self._installed
        return header

    def _check_owner(self, owner: str | None) -> None:
        if owner is not None and owner not in self._new and owner not in self._installed:
            raise Why.noScript.error(owner, at="id")


def _config_of(source: str) -> UserConfig | None:
    """Read on the spot, so that the script's passwords are known from the start."""
    block = config_block(tidy_source(source))
    return read_config(block.text, block.first_line) if block else None


def _drop_login(task: Task) -> None:
    """0.1.0 saved a watched address with a password in it, and quoted that in its errors."""
    if task.watch and has_login(url := task.watch.url):
        task.watch.url, task.name = without_login(url), hide_watched(task.name, url) or task.name
        task.last_run_error = hide_watched(task.last_run_error, url)
        task.paused_reason = hide_watched(task.paused_reason, url)


def _open(path: Path) -> _Unread:
    if not path.stat().st_size:
        raise CatcronError("parseError", "the export is empty")
    with path.open("rb") as file:
        text = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    if bytes(text[:2]) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        raise Why.isUtf16.error("the export")
    json = Raw(text[3:] if bytes(text[:3]) == codecs.BOM_UTF8 else text)
    if (number := decode(json, _Version).format) > archive.FULL_FORMAT:
        raise CatcronError("invalidParams", f"format: {number} needs a newer catcron")
    return decode(json, _Unread)


def _each(field: str, items: list[Raw], kind: type[T]) -> Iterator[T]:
    for index, item in enumerate(items):
        with _naming(f"{field}[{index}]"):
            decoded = decode(item, kind)
        yield decoded


@contextmanager
def _naming(item: str) -> Iterator[None]:
    try:
        yield
    except CatcronError as error:
        raise CatcronError(error.code, f"{item}: {error}") from None


def _write_lines(path: Path, pieces: Iterable[Piece]) -> None:
    with path.open("wb") as file:
        file.writelines(msgspec.json.encode(piece) + b"\n" for piece in pieces)
        file.flush()
        os.fsync(file.fileno())
