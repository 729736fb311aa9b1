"""Adding a skill from a folder or a zip file, and removing one."""

import functools
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import IO

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.jobs import AddSkill, RemoveSkill
from catcron.protocol.skills import AddedSkill
from catcron.rpc.client import Client
from catcron.skills.parse import parse_skill
from catcron.store import skills
from catcron.store.skills import MANIFEST, WEB_SEARCH

MAX_BYTES = 10_000_000
MAX_ZIP_BYTES = 100_000_000
MAX_REFERENCES = 500
_MANIFESTS = (MANIFEST, "SKILL.cat.md")
_REFERENCE_FOLDERS = ("references", "reference")

# How to open each file, by its path in the skill.
Files = dict[PurePosixPath, Callable[[], IO[bytes]]]


def add_skill(job: AddSkill, engine: Client) -> AddedSkill:
    source = Path(job.path)
    if not source.is_absolute():
        raise CatcronError("invalidParams", "path: it must be absolute")
    try:
        if source.is_dir():
            return _install(_folder_files(source))
        if not source.is_file():
            raise CatcronError("notFound", f"path: there is no folder or zip at {source}")
        if source.stat().st_size > MAX_ZIP_BYTES:
            raise CatcronError("limitExceeded", f"path: {source} is over 100 MB")
        with zipfile.ZipFile(source) as archive:
            return _install(_zip_files(archive))
    # RuntimeError is how zipfile refuses a password or an unknown compression.
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise CatcronError(
            "invalidParams", f"path: {source} is not a folder or a readable zip: {clip(str(error))}"
        ) from None
    except OSError as error:
        raise CatcronError("storage", f"path: {error}") from None


def remove_skill(job: RemoveSkill, engine: Client) -> bool:
    if job.name == WEB_SEARCH:
        raise CatcronError("forbidden", f"name: {WEB_SEARCH} is built in")
    return skills.remove(job.name)


def _folder_files(folder: Path) -> Files:
    """Links are not followed, or a downloaded skill could hand any file to the model."""
    inner = [folder / name for name in (*_REFERENCE_FOLDERS, "scripts")]
    found = list(folder.iterdir())
    found += [file for each in inner if not each.is_symlink() for file in each.rglob("*")]
    return {
        PurePosixPath(file.relative_to(folder)): functools.partial(_open, file)
        for file in found
        if file.is_file() and not file.is_symlink()
    }


def _open(file: Path) -> IO[bytes]:
    return file.open("rb")


def _zip_files(archive: zipfile.ZipFile) -> Files:
    members = {
        PurePosixPath(each.filename): each for each in archive.infolist() if not each.is_dir()
    }
    for path in members:
        if path.is_absolute() or ".." in path.parts:
            raise CatcronError("forbidden", f"“{clip(str(path))}” leads out of the zip")
    # A zip is often made of the skill's folder, not of what is in it.
    tops = {path.parent for path in members if path.name in _MANIFESTS}
    top = min(tops, key=lambda path: len(path.parts), default=PurePosixPath())
    if not all(other.is_relative_to(top) for other in tops):
        raise CatcronError("invalidParams", "the zip holds several skills: add one at a time")
    return {
        path.relative_to(top): functools.partial(archive.open, member)
        for path, member in members.items()
        if top in path.parents
    }


def _install(files: Files) -> AddedSkill:
    manifest = next((path for path in map(PurePosixPath, _MANIFESTS) if path in files), None)
    if manifest is None:
        raise CatcronError("invalidParams", "path: it holds no SKILL.md or SKILL.cat.md")
    references = [path for path in files if _is_reference(path)]
    contents = _read(files, [manifest, *references])
    text = contents.pop(str(manifest))
    skill = parse_skill(text, manifest.name)
    if skill.name == WEB_SEARCH:
        raise CatcronError("conflict", f"name: {WEB_SEARCH} is built in")
    warnings = []
    if any(path.parts[0] == "scripts" for path in files):
        warnings.append("this skill has scripts, which catcron does not run")
    for path in [path for path, data in contents.items() if not _is_text(data)]:
        warnings.append(f"{clip(path)} was left out: it is not UTF-8 text")
        del contents[path]
    skills.save(skill.name, {MANIFEST: text, **contents})
    return AddedSkill(skill.name, skill.description, warnings)


def _is_reference(path: PurePosixPath) -> bool:
    if any(part.startswith(".") for part in path.parts):
        return False
    if len(path.parts) == 1:
        return path.suffix == ".md" and path.name not in _MANIFESTS
    return path.parts[0] in _REFERENCE_FOLDERS


def _read(files: Files, wanted: list[PurePosixPath]) -> dict[str, bytes]:
    """Counts what it reads, since the sizes that a zip declares may be false."""
    if len(wanted) > MAX_REFERENCES + 1:
        raise CatcronError("limitExceeded", f"the skill has over {MAX_REFERENCES} references")
    contents, room = {}, MAX_BYTES
    for path in wanted:
        with files[path]() as file:
            contents[str(path)] = data = file.read(room + 1)
        if (room := room - len(data)) < 0:
            raise CatcronError("limitExceeded", "the skill's text is over 10 MB")
    return contents


def _is_text(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeError:
        return False
    return True
