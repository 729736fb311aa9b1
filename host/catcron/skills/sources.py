"""A skill's files, wherever they come from: a folder, a zip, an upload or an address."""

import functools
import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import filterfalse
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO
from urllib.parse import quote, urljoin

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.reasons import Why
from catcron.protocol.skills import SkillSource
from catcron.skills.parse import parse_skill
from catcron.store.skills import MANIFEST, installed_names, skill_folder
from catcron.system.files import is_link, name_fault

# Of a zip, or of all that is downloaded.
MAX_BYTES = 100_000_000
MAX_LISTED_FILES = 200
MANIFESTS = (MANIFEST, "SKILL.cat.md")
_CLUTTER = ("__MACOSX", "__pycache__", "node_modules")
_GITHUB_PAGE = re.compile(r"https://github\.com/([^/]+/[^/]+)/blob/([^?#]+).*")

# How to open each file, by its path in the skill.
Files = dict[PurePosixPath, Callable[[], IO[bytes]]]


@contextmanager
def opened(source: SkillSource) -> Iterator[tuple[Files, list[str]]]:
    """The files, and the links that were left out."""
    given = [name for name in SkillSource.__struct_fields__ if getattr(source, name) is not None]
    if len(given) != 1:
        raise CatcronError("invalidParams", "path: give it, or one of url, zip and files")
    try:
        with ExitStack() as stack:
            yield _files_of(source, stack)
    # RuntimeError is how zipfile refuses a password or an unknown compression.
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        problem = f"{source.path or 'it'} is not a folder or a readable zip: {clip(str(error))}"
        raise CatcronError("invalidParams", f"{given[0]}: {problem}") from None
    except OSError as error:
        raise CatcronError("storage", f"{given[0]}: {error}") from None


def _files_of(source: SkillSource, stack: ExitStack) -> tuple[Files, list[str]]:
    if source.installed is not None:
        if source.installed not in installed_names():
            raise CatcronError(
                "notFound", f"installed: there is no skill “{clip(source.installed)}”"
            )
        return _folder_files(skill_folder(source.installed))
    if source.path is not None:
        if (path := Path(source.path)).is_absolute() and path.is_dir():
            return _folder_files(path)
        return _zip_files(stack.enter_context(zipfile.ZipFile(_checked_zip(path)))), []
    content = (source.zip or source.files or b"") if source.url is None else _download(source.url)
    if isinstance(content, bytes):
        return _zip_files(stack.enter_context(zipfile.ZipFile(io.BytesIO(content)))), []
    return _from_top({name: functools.partial(io.BytesIO, content[name]) for name in content}), []


def _download(url: str) -> bytes | dict[str, bytes]:
    """A zip, or a SKILL.md and the files that its front matter lists, by their paths."""
    # The HTTP client is costly to import.
    from catcron.web.download import fetch_bytes
    from catcron.web.proxies import proxied_client

    if page := _GITHUB_PAGE.fullmatch(url):
        url = page.expand(r"https://raw.githubusercontent.com/\1/\2")
    with proxied_client(follow_redirects=True, timeout=20) as http:
        body = fetch_bytes(http, url, MAX_BYTES)
        if body.startswith(b"PK"):
            return body
        if body.lstrip().startswith(b"<"):
            raise Why.skillIsWebPage.error(at="url")
        files, listed = {MANIFEST: body}, parse_skill(body, "url").listed_files
        if len(listed) > MAX_LISTED_FILES:
            raise CatcronError("limitExceeded", f"url: it lists over {MAX_LISTED_FILES} files")
        for path in listed:
            if ".." in PurePosixPath(path).parts:
                raise CatcronError("forbidden", "url: it lists a file outside the skill")
            room = MAX_BYTES - sum(map(len, files.values()))
            files[path] = fetch_bytes(http, urljoin(url, quote(path)), room)
        return files


def _checked_zip(path: Path) -> Path:
    if not path.is_absolute():
        raise CatcronError("invalidParams", "path: it must be absolute")
    if not path.is_file():
        raise CatcronError("notFound", f"path: there is no folder or zip at {path}")
    if path.stat().st_size > MAX_BYTES:
        raise CatcronError("limitExceeded", f"path: {path} is over 100 MB")
    return path


def _folder_files(folder: Path) -> tuple[Files, list[str]]:
    """And its links, which are not followed: a downloaded skill could hand over any file."""
    files: Files = {}
    links = []
    if not any((folder / name).is_file() for name in MANIFESTS):
        return files, []  # It may be a whole home folder.
    for parent, folders, names in os.walk(folder):
        folders[:] = filterfalse(_is_clutter, folders)
        for file in (Path(parent, name) for name in [*folders, *filterfalse(_is_clutter, names)]):
            path = file.relative_to(folder).as_posix()
            if is_link(file):
                links.append(path)
            elif file.is_file():
                files[PurePosixPath(path)] = functools.partial(_open, file)
        folders[:] = [name for name in folders if not is_link(Path(parent, name))]
    return files, links


def _open(file: Path) -> IO[bytes]:
    return file.open("rb")


def _zip_files(archive: zipfile.ZipFile) -> Files:
    members = [each for each in archive.infolist() if not each.is_dir()]
    return _from_top({each.filename: functools.partial(archive.open, each) for each in members})


def _from_top(named: Mapping[str, Callable[[], IO[bytes]]]) -> Files:
    """A zip or an upload is often of the skill's folder, and not of what is in it."""
    members = {PurePosixPath(name): opener for name, opener in named.items()}
    check_paths(members)
    tops = {path.parent for path in members if path.name in MANIFESTS}
    top = min(tops, key=lambda path: len(path.parts), default=PurePosixPath())
    if not all(other.is_relative_to(top) for other in tops):
        raise Why.severalSkills.error()
    return {
        path.relative_to(top): opener
        for path, opener in members.items()
        if top in path.parents and not any(map(_is_clutter, path.relative_to(top).parts))
    }


def check_paths(paths: Iterable[PurePosixPath]) -> None:
    for path in paths:
        # The stricter reading, since a skill travels between systems.
        strict = PureWindowsPath(path)
        if strict.anchor or ".." in strict.parts or not strict.parts or "\0" in str(path):
            raise CatcronError("forbidden", f"“{clip(str(path))}” leads out of the skill")
        if fault := next(filter(None, map(name_fault, strict.parts)), None):
            raise CatcronError("invalidParams", f"“{clip(str(path))}” cannot be installed: {fault}")


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER
