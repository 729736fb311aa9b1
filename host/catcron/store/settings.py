"""The settings file, read again whenever it changes."""

import re
import time
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

import msgspec

from catcron.protocol.errors import CatcronError
from catcron.protocol.settings import Settings
from catcron.protocol.structs import convert
from catcron.store.database import Database
from catcron.system.files import write_atomically
from catcron.text import not_utf8

KeyPath = tuple[str, ...]
# The value for each path of keys. None removes it.
Changes = Mapping[KeyPath, object]
# Given the settings before and after a change, it raises to refuse it.
Guard = Callable[[Settings, Settings], None]

_BACKSLASH = (
    r". A backslash has a meaning in double quotes: put a path in single ones, as 'C:\Notes'"
)


class SettingsFile:
    """While the file has a mistake, its last good contents hold, even across a restart."""

    def __init__(self, path: Path, database: Database | None, guard: Guard | None = None) -> None:
        """With no database it is the command line's own copy."""
        self.path = path
        self._db = database
        self._guard = guard
        self._stamp: object = "unread"
        self._mistake: str | None = None
        self._good_text = (database and database.recall("settings")) or ""
        self._settings = _parse(self._good_text)

    def current(self) -> Settings:
        self._refresh()
        return self._settings

    def mistake(self) -> str | None:
        self._refresh()
        return self._mistake

    def written(self) -> dict[str, Any]:
        """What the file itself sets, without the defaults."""
        self._refresh()
        return tomllib.loads(self._good_text)

    def require_sound(self) -> None:
        if mistake := self.mistake():
            raise CatcronError("invalidSettings", mistake)

    def change(self, changes: Changes) -> None:
        """Only keys whose meaning changes are written, so all other lines stay as they are."""
        text = self.rehearse(changes)
        if text != self._good_text:
            # Never empty, which would pass for an editor's half-done save.
            write_atomically(self.path.resolve(), text.encode() or b"\n")
            self._refresh()

    def rehearse(self, changes: Changes) -> str:
        """The file as `change` would leave it."""
        import tomlkit  # Costly, and seldom needed.

        self.require_sound()
        wanted = tomllib.loads(self._good_text)
        for path, value in changes.items():
            _put(wanted, path, value, dict)
        meant = _checked(wanted)
        if self._guard:
            self._guard(self._settings, meant)
        document = tomlkit.parse(self._good_text.replace("\r\n", "\n"))
        for path, value in _differences(_plain(self._settings), _plain(meant), wanted):
            _put(document, path, value, lambda: tomlkit.table(is_super_table=True))
        text = tomlkit.dumps(document).replace("\n", "\r\n" if "\r\n" in self._good_text else "\n")
        with suppress(CatcronError):
            if _parse(text) == meant:
                return text
        # tomlkit puts a new table among dotted keys, where it takes over those that follow.
        raise CatcronError(
            "invalidSettings",
            f"{self.path}: the change does not fit among its dotted keys. Use [tables] there",
        )

    def _refresh(self) -> None:
        try:
            status = self.path.stat() if self.path.exists() else None
            stamp = status and (status.st_mtime_ns, status.st_size, status.st_ino)
            if stamp == self._stamp:
                return
            self._stamp = stamp
            text = self.path.read_bytes().decode("utf-8-sig") if status else ""
            if status and not text and abs(time.time() - self.path.stat().st_mtime) < 1:
                self._stamp = "unread"  # An editor has emptied it, and is about to write.
                return
            self._settings, self._mistake = _parse(text), None
        except UnicodeDecodeError as error:
            self._mistake = str(not_utf8(error, str(self.path)))
            return
        except (OSError, CatcronError) as error:
            self._mistake = f"{self.path}: {error}"
            return
        if text != self._good_text:
            self._good_text = text
            if self._db:
                self._db.remember("settings", text)


def _parse(text: str) -> Settings:
    try:
        return _checked(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        is_escape = re.match("Invalid hex value|Unescaped '.'|Escaped char", str(error))
        raise CatcronError("invalidSettings", f"{error}{_BACKSLASH * bool(is_escape)}") from None


def _checked(table: dict[str, Any]) -> Settings:
    # One by one first, because msgspec leaves a mapping's keys out of its messages.
    for field in msgspec.structs.fields(Settings):
        kind = get_args(field.type)[0] if get_origin(field.type) is Annotated else field.type
        if get_origin(kind) is dict and isinstance(inner := table.get(field.name), dict):
            for name, entry in inner.items():
                try:
                    convert(entry, get_args(kind)[1])
                except CatcronError as error:
                    place = f"[{field.name}.{name}]"
                    raise CatcronError("invalidSettings", f"{place} {error}") from None
    return convert(table, Settings, "invalidSettings")


def _put(table: Any, path: KeyPath, value: object, new_table: Callable[[], object]) -> None:
    for name in path[:-1]:
        table = table.setdefault(name, new_table())
    if value is None:
        table.pop(path[-1], None)
    else:
        table[path[-1]] = _without_nulls(value)


def _without_nulls(value: object) -> object:
    if isinstance(value, dict):
        return {key: _without_nulls(inner) for key, inner in value.items() if inner is not None}
    return value


def _plain(value: Any) -> Any:
    """As nested dicts, with every default spelled out."""
    value = msgspec.structs.asdict(value) if isinstance(value, msgspec.Struct) else value
    return {k: _plain(inner) for k, inner in value.items()} if isinstance(value, dict) else value


def _differences(
    before: dict[str, Any], after: dict[str, Any], written: dict[str, Any]
) -> Iterator[tuple[KeyPath, object]]:
    """Each key whose meaning differs, with what `written` has there."""
    for key in before | after:
        old, new = before.get(key), after.get(key)
        if isinstance(old, dict) and isinstance(new, dict) and key in written:
            for path, value in _differences(old, new, written[key]):
                yield (key, *path), value
        elif old != new:
            yield (key,), written.get(key)
