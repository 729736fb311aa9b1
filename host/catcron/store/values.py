"""What scripts keep with `GM_setValue`. A storage is one script's, or is shared by name."""

from catcron.store.database import Database


class ValueTable:
    def __init__(self, database: Database) -> None:
        self._db = database

    def all(self, storage: str) -> dict[str, str]:
        return dict(
            self._db.run("SELECT name, value FROM stored_values WHERE storage = ?", storage)
        )

    def starts(self, storage: str, length: int, limit: int, offset: int) -> dict[str, str]:
        """The start of each value in a page of them, by name."""
        query = "SELECT name, substr(value, 1, ?) FROM stored_values WHERE storage = ?"
        return dict(
            self._db.run(f"{query} ORDER BY name LIMIT ? OFFSET ?", length, storage, limit, offset)
        )

    def get(self, storage: str, name: str) -> str | None:
        query = "SELECT value FROM stored_values WHERE storage = ? AND name = ?"
        value: str | None = self._db.value(query, storage, name)
        return value

    def secrets(self, storage: str) -> dict[str, str]:
        query = "SELECT name, value FROM stored_values INDEXED BY secret_values"
        return dict(self._db.run(f"{query} WHERE storage = ? AND secret", storage))

    def totals(self, storage: str) -> tuple[int, int]:
        """How many values there are, and their characters. Triggers keep both."""
        rows = self._db.run("SELECT count, size FROM storages WHERE storage = ?", storage)
        return tuple(rows[0]) if rows else (0, 0)

    def put(self, storage: str, name: str, value: str, secret: bool) -> None:
        """A value that was secret stays so until it is deleted."""
        self._db.run(
            "INSERT INTO stored_values VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (storage, name)"
            " DO UPDATE SET size = ?3, secret = secret OR ?4, value = ?5",
            *(storage, name, len(name) + len(value), secret, value),
        )

    def mark_secret(self, storage: str, name: str) -> None:
        query = "UPDATE stored_values SET secret = 1 WHERE storage = ? AND name = ?"
        self._db.run(query, storage, name)

    def delete(self, storage: str, name: str) -> None:
        self._db.run("DELETE FROM stored_values WHERE storage = ? AND name = ?", storage, name)

    def copy_missing(self, source: str, target: str) -> None:
        self._db.run(
            "INSERT INTO stored_values SELECT ?, name, size, secret, value FROM stored_values"
            " WHERE storage = ? ON CONFLICT (storage, name) DO NOTHING",
            *(target, source),
        )

    def drop(self, storage: str) -> None:
        self._db.run("DELETE FROM storages WHERE storage = ?", storage)
        self._db.run("DELETE FROM stored_values WHERE storage = ?", storage)
