"""The settings file, read again whenever it changes."""

import time
import tomllib
from pathlib import Path
from typing import Any

from catcron.protocol.errors import CatcronError
from catcron.protocol.settings import Model, Settings
from catcron.protocol.structs import convert
from catcron.store.database import Database
from catcron.system.files import write_atomically


class SettingsFile:
    """While the file has a mistake, its last good contents hold, even across a restart."""

    def __init__(self, path: Path, database: Database) -> None:
        self.path = path
        self._db = database
        self._stamp: object = "unread"
        self._mistake: str | None = None
        self._good_text = database.recall("settings") or ""
        self._settings = self._parse(self._good_text)

    def current(self) -> Settings:
        self._refresh()
        return self._settings

    def mistake(self) -> str | None:
        self._refresh()
        return self._mistake

    def change(self, changes: dict[tuple[str, ...], object]) -> None:
        """Set the value at each path of keys, or remove it for None. Comments are kept."""
        import tomlkit  # Costly, and seldom needed.

        if mistake := self.mistake():
            raise CatcronError("invalidSettings", mistake)
        document = tomlkit.parse(self._good_text)
        for (*tables, key), value in changes.items():
            table: Any = document
            for name in tables:
                table = table.setdefault(name, tomlkit.table(is_super_table=True))
            if value is None:
                table.pop(key, None)
            else:
                table[key] = value
        text = tomlkit.dumps(document)
        self._parse(text)
        # Never empty, which would pass for an editor's half-done save.
        write_atomically(self.path.resolve(), text.encode() or b"\n")
        self._refresh()

    def _refresh(self) -> None:
        try:
            status = self.path.stat() if self.path.exists() else None
            stamp = status and (status.st_mtime_ns, status.st_size, status.st_ino)
            if stamp == self._stamp:
                return
            self._stamp = stamp
            text = self.path.read_text("utf-8-sig") if status else ""
            if status and not text and abs(time.time() - self.path.stat().st_mtime) < 1:
                self._stamp = "unread"  # An editor has emptied it, and is about to write.
                return
            self._settings, self._mistake = self._parse(text), None
        except (OSError, UnicodeError, CatcronError) as error:
            self._mistake = f"{self.path}: {error}"
            return
        if text != self._good_text:
            self._good_text = text
            self._db.remember("settings", text)

    @staticmethod
    def _parse(text: str) -> Settings:
        try:
            table = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise CatcronError("invalidSettings", str(error)) from None
        models = table.get("models")
        # One by one, because msgspec leaves a mapping's keys out of its messages.
        for model_id, model in models.items() if isinstance(models, dict) else ():
            try:
                convert(model, Model)
            except CatcronError as error:
                raise CatcronError("invalidSettings", f"[models.{model_id}] {error}") from None
        return convert(table, Settings, "invalidSettings")
