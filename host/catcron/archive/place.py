"""Putting a staged import's files and skills in their places."""

from pathlib import Path

from catcron.archive.staging import FILES, Piece
from catcron.protocol.archive import FolderFile, Imported, PlaceFiles, SavedSkill
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.structs import decode
from catcron.rpc.client import Client
from catcron.skills.install import check_files
from catcron.store import skills
from catcron.store.workspace import Workspace
from catcron.system import paths


def place_files(job: PlaceFiles, engine: Client) -> Imported:
    imported = Imported(scripts=0, tasks=0, already_here=0)
    try:
        with Path(job.folder, FILES).open("rb") as lines:
            for piece in (decode(line, Piece) for line in lines):
                if piece.file:
                    _place_file(piece.file, job.quota_mb, imported)
                elif piece.skill:
                    _place_skill(piece.skill, imported)
    except OSError as error:
        raise CatcronError("storage", str(error)) from None
    return imported


def _place_file(file: FolderFile, quota_mb: int, imported: Imported) -> None:
    workspace = Workspace(Path(paths.workspace_folder(file.script_id)), quota_mb)
    try:
        if workspace.has(file.path):
            imported.already_here += 1
        else:
            workspace.write(file.path, file.data)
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
