"""Putting a staged import's files and skills in their places."""

from contextlib import closing
from pathlib import Path

from catcron.archive.staging import FILES, ROWS, Piece, twin_of
from catcron.protocol.archive import FolderFile, Imported, PlaceFiles, SavedSkill
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.structs import decode
from catcron.protocol.tasks import Task
from catcron.rpc.client import Client
from catcron.skills.install import check_files
from catcron.store import skills
from catcron.store.database import Snapshot
from catcron.store.folder_names import USER_FOLDER, own_folder, shared_folder
from catcron.store.tasks import TaskTable
from catcron.store.workspace import Workspace
from catcron.system import paths


def place_files(job: PlaceFiles, engine: Client) -> Imported:
    imported = Imported(scripts=0, tasks=0, already_here=0)
    try:
        task_ids = _task_ids_here(Path(job.folder, ROWS))
        with Path(job.folder, FILES).open("rb") as lines:
            for piece in (decode(line, Piece) for line in lines):
                if piece.file:
                    folder = _folder_for(piece.file, task_ids)
                    _place_file(piece.file, folder, job.quota_mb, imported)
                elif piece.skill:
                    _place_skill(piece.skill, imported)
    except OSError as error:
        raise CatcronError("storage", str(error)) from None
    return imported


def _task_ids_here(rows: Path) -> dict[str, str | None]:
    """For each of the user's tasks in the export, the id that it has here once it is imported.

    One that repeats another is not added, so its files go to that other. It is None if an
    assistant could then read, with no approval, what an approved task has saved.
    """
    ids: dict[str, str | None] = {}
    first_of_kind: dict[tuple[str | None, bool, str | None], Task] = {}
    with closing(Snapshot(Path(paths.database_file()))) as database, rows.open("rb") as lines:
        tasks = TaskTable(database)
        for saved in (decode(line, Piece).task for line in lines):
            if saved is None or (task := saved.task).script_id:
                continue
            here = tasks.get(task.id) or twin_of(saved, tasks)
            kind = task.keeper, bool(task.key), task.key or saved.fingerprint
            heir = here.task if here else first_of_kind.setdefault(kind, task)
            ids[task.id] = None if task.approved_at and not heir.approved_at else heir.id
    return ids


def _folder_for(file: FolderFile, task_ids: dict[str, str | None]) -> str | None:
    if file.task_id is not None:
        return (heir := task_ids[file.task_id]) and own_folder(heir)
    return file.script_id or shared_folder(file.folder or USER_FOLDER)


def _place_file(file: FolderFile, folder: str | None, quota_mb: int, imported: Imported) -> None:
    try:
        if folder is None:
            raise CatcronError("forbidden", "the assistant's task here has not been approved")
        workspace = Workspace(Path(paths.workspace_folder(folder)), quota_mb)
        if workspace.has(file.path):
            imported.already_here += 1
        else:
            workspace.restore(file.path, file.data)
            imported.files += 1
    except CatcronError as error:
        if error.code == "storage":
            raise
        imported.warnings.append(f"the file “{clip(file.path)}” was left out: {error}")


def _place_skill(skill: SavedSkill, imported: Imported) -> None:
    name = check_files(skill.files).name
    if name in skills.installed_names():
        imported.already_here += 1
    else:
        skills.save(name, skill.files)
        imported.skills += 1
