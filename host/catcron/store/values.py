"""What scripts keep with `GM_setValue`. A storage is one script's, or is shared by name.

A password is written here like any value, and then moved to the keyring. Its row then has an empty
`value`, and the name of its `entry` there. An entry never changes: a new password gets a new one.
"""

import os
from collections.abc import Callable

from catcron.store.database import Database, Table

_SECRETS = "stored_values INDEXED BY secret_values WHERE secret"
_USED = f"SELECT entry FROM {_SECRETS} AND entry IS NOT NULL"


class ValueTable(Table):
    def __init__(self, database: Database) -> None:
        super().__init__(database)
        # What has been read from the keyring, by entry. None if it no longer has the entry.
        self.from_keyring: dict[str, str | None] = {}
        self.on_password_change: Callable[[], None] = lambda: None

    def all(self, storage: str) -> dict[str, str]:
        """Without the passwords that have not been read from the keyring."""
        return self._select("stored_values WHERE storage = ?", storage)

    def starts(self, storage: str, length: int, limit: int, offset: int) -> dict[str, str]:
        """The start of each value in a page of them, by name."""
        query = "SELECT name, substr(value, 1, ?) FROM stored_values WHERE storage = ?"
        return dict(
            self._db.run(f"{query} ORDER BY name LIMIT ? OFFSET ?", length, storage, limit, offset)
        )

    def get(self, storage: str, name: str) -> str | None:
        return self._select("stored_values WHERE storage = ? AND name = ?", storage, name).get(name)

    def secrets(self, storage: str) -> dict[str, str]:
        return self._select(f"{_SECRETS} AND storage = ?", storage)

    def secret_names(self, storage: str) -> set[str]:
        return set(self._db.column(f"SELECT name FROM {_SECRETS} AND storage = ?", storage))

    def unread(self, storage: str) -> set[str]:
        """The names of the passwords that are in the keyring, and have not been read from it."""
        query = f"SELECT name, entry FROM {_SECRETS} AND storage = ? AND entry IS NOT NULL"
        rows = self._db.run(query, storage)
        return {name for name, entry in rows if entry not in self.from_keyring}

    def totals(self, storage: str) -> tuple[int, int]:
        """How many values there are, and their characters. Triggers keep both."""
        rows = self._db.run("SELECT count, size FROM storages WHERE storage = ?", storage)
        return tuple(rows[0]) if rows else (0, 0)

    def put(self, storage: str, name: str, value: str, secret: bool) -> None:
        """A value that was secret stays so until it is deleted."""
        if secret and self.secrets(storage).get(name) == value:
            return  # Some scripts save their settings again on every page.
        query = (
            "INSERT INTO stored_values VALUES (?1, ?2, ?3, ?4, ?5, NULL)"
            " ON CONFLICT (storage, name)"
            " DO UPDATE SET size = ?3, secret = secret OR ?4, value = ?5, entry = NULL"
        )
        self._change(query, storage, name, len(name) + len(value), secret, value)

    def mark_secret(self, storage: str, name: str) -> None:
        query = "UPDATE stored_values SET secret = 1 WHERE storage = ? AND name = ? AND NOT secret"
        self._change(query, storage, name)

    def delete(self, storage: str, name: str) -> None:
        self._change("DELETE FROM stored_values WHERE storage = ? AND name = ?", storage, name)

    def copy_missing(self, source: str, target: str) -> None:
        rows = "SELECT ?, name, size, secret, value, entry FROM stored_values WHERE storage = ?"
        query = f"INSERT INTO stored_values {rows} ON CONFLICT (storage, name) DO NOTHING"
        self._change(query, target, source)

    def drop(self, storage: str) -> None:
        self._db.run("DELETE FROM storages WHERE storage = ?", storage)
        self._change("DELETE FROM stored_values WHERE storage = ?", storage)

    def plain_passwords(self) -> list[tuple[str, str, str]]:
        """The storage, name and value of each password that is not in the keyring."""
        return self._db.run(f"SELECT storage, name, value FROM {_SECRETS} AND entry IS NULL")

    def unread_entries(self) -> list[str]:
        return [entry for entry in self._db.column(_USED) if entry not in self.from_keyring]

    def unused_entries(self) -> list[str]:
        return self._db.column(f"SELECT entry FROM password_entries EXCEPT {_USED}")

    def add_entry(self) -> str:
        """Listed before it is saved, so that a crash cannot leave it in the keyring unknown."""
        entry = f"script password {os.urandom(16).hex()}"
        self._db.put("password_entries", entry)
        return entry

    def move_to_entry(self, storage: str, name: str, value: str, entry: str) -> None:
        """Unless the password has changed since it was copied there."""
        self.from_keyring[entry] = value
        row = "storage = ? AND name = ? AND value = ? AND secret AND entry IS NULL"
        query = f"UPDATE stored_values SET value = '', entry = ? WHERE {row}"
        self._db.run(query, entry, storage, name, value)

    def remove_entry(self, entry: str) -> None:
        self._db.run("DELETE FROM password_entries WHERE entry = ?", entry)
        self.from_keyring.pop(entry, None)

    def _select(self, rows: str, *values: object) -> dict[str, str]:
        found = self._db.run(f"SELECT name, value, entry FROM {rows}", *values)
        texts = (
            (name, self.from_keyring.get(entry) if entry else value) for name, value, entry in found
        )
        return {name: text for name, text in texts if text is not None}

    def _change(self, statement: str, *values: object) -> None:
        if any(self._db.column(f"{statement} RETURNING secret", *values)):
            self.on_password_change()
