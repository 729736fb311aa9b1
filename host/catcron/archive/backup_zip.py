"""The files of a backup from ScriptCat, Tampermonkey or Violentmonkey, by script."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.reasons import Why
from catcron.protocol.scripts import Header

T = TypeVar("T")

MAX_ZIP_MB = 100
MAX_UNPACKED_MB = 300
MAX_FILES = 20_000
SCRIPT = ".user.js"


class _Switch(msgspec.Struct):
    enabled: bool | int = True


class _Meta(msgspec.Struct):
    uuid: str = ""
    file_url: str | None = None


class _Options(msgspec.Struct, rename={"own_header": "selfMeta"}):
    settings: _Switch = msgspec.field(default_factory=_Switch)
    meta: _Meta = msgspec.field(default_factory=_Meta)
    own_header: dict[str, list[str] | None] | None = None


class _Storage(msgspec.Struct):
    data: dict[str, Any] = {}


class _Cached(msgspec.Struct):
    url: str = ""


class _VmScript(msgspec.Struct):
    config: _Switch = msgspec.field(default_factory=_Switch)
    custom: dict[str, Any] = {}


class _Violentmonkey(msgspec.Struct):
    """One file has what the others keep beside each script."""

    scripts: dict[str, _VmScript] = {}
    values: dict[str, dict[str, Any]] = {}


class State(NamedTuple):
    enabled: bool
    uuid: str
    origin: str | None
    # The user's changes to the header: the values of each key.
    own_header: dict[str, list[str]]


class BackupZip:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._zip = archive
        entries = [each for each in archive.infolist() if not each.is_dir()]
        if len(entries) > MAX_FILES or sum(it.file_size for it in entries) > MAX_UNPACKED_MB << 20:
            raise Why.backupTooLarge.error(MAX_ZIP_MB, MAX_UNPACKED_MB, MAX_FILES)
        # It may have been unpacked and packed again, as a folder.
        names = (it.filename for it in entries if not it.filename.startswith("__MACOSX/"))
        self._files = {name.rpartition("/")[2]: name for name in names}
        self._violentmonkey = self.json("violentmonkey", _Violentmonkey)

    def names(self, ending: str) -> list[str]:
        return [name.removesuffix(ending) for name in self._files if name.endswith(ending)]

    def read(self, name: str) -> bytes:
        return self._zip.read(self._files[name])

    def json(self, name: str, kind: type[T]) -> T:
        """A file that is not there counts as an empty object."""
        try:
            text = self.read(name).decode("utf-8-sig") if name in self._files else "{}"
            return msgspec.json.decode(text, type=kind)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise CatcronError("parseError", f"{clip(name)}: {error}") from None

    def state(self, name: str) -> State:
        if theirs := self._violentmonkey.scripts.get(name):
            origin = theirs.custom.get("lastInstallURL") or theirs.custom.get("downloadURL")
            return State(bool(theirs.config.enabled), "", origin and str(origin), {})
        options = self.json(f"{name}.options.json", _Options)
        own = {key: it for key, it in (options.own_header or {}).items() if it is not None}
        return State(bool(options.settings.enabled), options.meta.uuid, options.meta.file_url, own)

    def values(self, name: str, header: Header) -> dict[str, str]:
        """Each as JSON text."""
        stored = self.json(f"{name}.storage.json", _Storage).data
        for key, found in self._violentmonkey.values.items():
            spelled = re.sub("-([0-9a-f]{2})", lambda it: chr(int(it[1], 16)), key)
            stored = found if spelled == f"{header.namespace}\n{header.name}\n" else stored
        texts = {key: _as_json(key, tagged) for key, tagged in stored.items()}
        return {key: text for key, text in texts.items() if text is not None}

    def cached(self, name: str) -> dict[str, bytes]:
        """Its libraries and resources, by their addresses with no hash."""
        files = {
            file: self.json(file + ending, _Cached).url
            for ending in (".requires.json", ".resources.json")
            for file in self.names(ending)
            if file.startswith(f"{name}{SCRIPT}-") and file in self._files
        }
        return {url.partition("#")[0]: self.read(file) for file, url in files.items()}


def is_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"PK"


@contextmanager
def opened(path: Path) -> Iterator[BackupZip]:
    if path.stat().st_size > MAX_ZIP_MB << 20:
        raise Why.backupTooLarge.error(MAX_ZIP_MB, MAX_UNPACKED_MB, MAX_FILES)
    try:
        with zipfile.ZipFile(path) as archive:
            yield BackupZip(archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise Why.backupUnreadable.error(clip(str(error))) from None


def _as_json(key: str, tagged: object) -> str | None:
    """A letter for its type comes before its text."""
    tag, text = str(tagged)[:1], str(tagged)[1:]
    if tag == "s":
        return msgspec.json.encode(text).decode()
    if tag == "u" or text in ("undefined", "NaN", "Infinity", "-Infinity"):
        return None
    try:
        if tag in "nbo" and isinstance(tagged, str):
            return bytes(msgspec.json.decode(text, type=msgspec.Raw)).decode()
    except (msgspec.DecodeError, RecursionError):
        pass
    raise Why.valueUnreadable.error(key)
