"""Adding a skill from a folder or a zip file, and removing one."""

import functools
import os
import zipfile
import zlib
from collections.abc import Callable, Iterable, Mapping
from itertools import filterfalse
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.jobs import AddSkill, RemoveSkill
from catcron.protocol.skills import AddedSkill
from catcron.rpc.client import Client
from catcron.skills.parse import Skill, parse_skill
from catcron.store import skills
from catcron.store.skills import MANIFEST, WEB_SEARCH

MAX_BYTES = 10_000_000
MAX_ZIP_BYTES = 100_000_000
MAX_REFERENCES = 500
# With all its other files.
MAX_WHOLE_BYTES = 50_000_000
MAX_FILES = 2000
_CLUTTER = ("__MACOSX", "__pycache__", "node_modules")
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
            return _install(*_folder_files(source))
        if not source.is_file():
            raise CatcronError("notFound", f"path: there is no folder or zip at {source}")
        if source.stat().st_size > MAX_ZIP_BYTES:
            raise CatcronError("limitExceeded", f"path: {source} is over 100 MB")
        with zipfile.ZipFile(source) as archive:
            return _install(_zip_files(archive), links=[])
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


def check_files(files: Mapping[str, bytes]) -> Skill:
    """The skill that these files make, as they would be installed."""
    _check_paths(map(PurePosixPath, files))
    if MANIFEST not in files:
        raise CatcronError("invalidParams", f"it holds no {MANIFEST}")
    return _own_skill(files[MANIFEST], MANIFEST)


def _folder_files(folder: Path) -> tuple[Files, list[str]]:
    """And its links, which are not followed: a downloaded skill could hand over any file."""
    files: Files = {}
    links = []
    if not any((folder / name).is_file() for name in _MANIFESTS):
        return files, []  # It may be a whole home folder.
    for parent, folders, names in os.walk(folder):
        folders[:] = filterfalse(_is_clutter, folders)
        for file in (Path(parent, name) for name in [*folders, *filterfalse(_is_clutter, names)]):
            path = file.relative_to(folder).as_posix()
            if file.is_symlink():
                links.append(path)
            elif file.is_file():
                files[PurePosixPath(path)] = functools.partial(_open, file)
    return files, links


def _open(file: Path) -> IO[bytes]:
    return file.open("rb")


def _zip_files(archive: zipfile.ZipFile) -> Files:
    members = {
        PurePosixPath(each.filename): each for each in archive.infolist() if not each.is_dir()
    }
    _check_paths(members)
    # A zip is often made of the skill's folder, not of what is in it.
    tops = {path.parent for path in members if path.name in _MANIFESTS}
    top = min(tops, key=lambda path: len(path.parts), default=PurePosixPath())
    if not all(other.is_relative_to(top) for other in tops):
        raise CatcronError("invalidParams", "the zip holds several skills: add one at a time")
    return {
        path.relative_to(top): functools.partial(archive.open, member)
        for path, member in members.items()
        if top in path.parents and not any(map(_is_clutter, path.relative_to(top).parts))
    }


def _install(files: Files, links: list[str]) -> AddedSkill:
    manifest = next((path for path in map(PurePosixPath, _MANIFESTS) if path in files), None)
    if manifest is None:
        raise CatcronError("invalidParams", "path: it holds no SKILL.md or SKILL.cat.md")
    contents = _read(files, [manifest, *filter(_is_reference, files)])
    text = contents.pop(str(manifest))
    skill = _own_skill(text, manifest.name)
    taken = {*contents, *_MANIFESTS}
    others = [path for path in sorted(files) if str(path) not in taken]
    too_many = _add_what_fits(contents, files, others)
    binary = [path for path, data in contents.items() if not _is_text(data)]
    warnings = [
        f"{problem}: {_listed(paths)}"
        for problem, paths in [
            ("the model cannot read what is not UTF-8 text", binary),
            ("links were left out", links),
            (f"a skill may have {MAX_FILES:,} files and 50 MB, so these were left out", too_many),
        ]
        if paths
    ]
    if any(path.parts[0] == "scripts" for path in files):
        warnings.insert(0, "this skill has scripts, which catcron does not run")
    skills.save(skill.name, {MANIFEST: text, **contents})
    return AddedSkill(skill.name, skill.description, warnings)


def _own_skill(manifest: bytes, file: str) -> Skill:
    skill = parse_skill(manifest, file)
    if skill.name == WEB_SEARCH:
        raise CatcronError("conflict", f"name: {WEB_SEARCH} is built in")
    return skill


def _check_paths(paths: Iterable[PurePosixPath]) -> None:
    for path in paths:
        # The stricter reading, since a skill travels between systems.
        strict = PureWindowsPath(path)
        if strict.anchor or ".." in strict.parts or not strict.parts or "\0" in str(path):
            raise CatcronError("forbidden", f"“{clip(str(path))}” leads out of the skill")


def _add_what_fits(
    contents: dict[str, bytes], files: Files, wanted: list[PurePosixPath]
) -> list[str]:
    """Returns those that did not."""
    room = MAX_WHOLE_BYTES - sum(map(len, contents.values()))
    for index, path in enumerate(wanted):
        with files[path]() as file:
            data = file.read(room + 1)
        if (room := room - len(data)) < 0 or len(contents) + 1 >= MAX_FILES:
            return [str(path) for path in wanted[index:]]
        contents[str(path)] = data
    return []


def _listed(paths: list[str]) -> str:
    more = f" and {len(paths) - 3:,} more" if paths[3:] else ""
    return ", ".join(map(clip, paths[:3])) + more


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER


def _is_reference(path: PurePosixPath) -> bool:
    """A skill is refused if these do not all fit, since it would not work without them."""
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
