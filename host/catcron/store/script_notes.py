"""Short lists kept for each script: its warnings, refused hosts and shown notifications."""

from typing import Literal

import msgspec

from catcron.protocol.reasons import Reason, Words
from catcron.store.database import Table, as_json

Kind = Literal[
    "warning", "refusedHost", "notification", "untoldErrors", "update", "lookedForUpdate"
]
KEPT: dict[Kind, int] = {
    "warning": 20,
    "refusedHost": 20,
    "notification": 200,
    "untoldErrors": 1,
    "update": 1,
    "lookedForUpdate": 1,
}
_NEWEST_FIRST = "script_id = ? AND kind = ? ORDER BY rowid DESC"


class NoteTable(Table):
    def names(self, script_id: str, kind: Kind) -> list[str]:
        query = f"SELECT name FROM script_notes WHERE {_NEWEST_FIRST}"
        return self._db.column(query, script_id, kind)

    def detail(self, script_id: str, kind: Kind, name: str) -> str | None:
        query = "SELECT detail FROM script_notes WHERE script_id = ? AND kind = ? AND name = ?"
        detail: str | None = self._db.value(query, script_id, kind, name)
        return detail

    def add(self, script_id: str, kind: Kind, name: str, detail: str = "") -> None:
        """A repeat writes nothing."""
        if self.detail(script_id, kind, name) == detail:
            return
        with self._db.transaction():
            self._db.put("script_notes", script_id, kind, name, detail)
            self._db.trim("script_notes", _NEWEST_FIRST, script_id, kind, keep=KEPT[kind])

    def warnings(self, script_id: str) -> list[Words]:
        """Oldest first."""
        query = "SELECT name, detail FROM script_notes WHERE script_id = ? AND kind = 'warning'"
        rows = self._db.run(f"{query} ORDER BY rowid", script_id)
        return [msgspec.json.decode(code, type=Reason) if code else text for text, code in rows]

    def add_warning(self, script_id: str, words: Words) -> None:
        self.add(script_id, "warning", str(words), "" if isinstance(words, str) else as_json(words))

    def remove(self, script_id: str, kind: Kind, name: str | None = None) -> None:
        """With no name, all of that kind."""
        rows = "script_id = ? AND kind = ? AND name = ifnull(?, name)"
        with self._db.transaction():
            self._db.run(f"DELETE FROM script_notes WHERE {rows}", script_id, kind, name)
