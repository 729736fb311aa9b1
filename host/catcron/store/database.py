"""Opening the SQLite file safely, and transactions on it."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from catcron.protocol.errors import CatcronError
from catcron.store.migrations import MIGRATIONS
from catcron.system.files import identity


class Database:
    def __init__(self, path: Path, migrations: Sequence[str] = MIGRATIONS) -> None:
        self.on_commit: Callable[[], None] = lambda: None
        try:
            version = _inspect(path, len(migrations)) if path.exists() else 0
            self._sql = sqlite3.connect(path, isolation_level=None)
            self._sql.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
                "PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 8000000;"
            )
            self._migrate(migrations, version)
            self._sql.execute("PRAGMA user_version")  # A read opens the write-ahead log.
            self._files = {file: identity(file) for file in (str(path), f"{path}-wal")}
        except sqlite3.OperationalError as error:
            raise CatcronError("storage", f"{path} could not be opened: {error}") from error
        except sqlite3.DatabaseError as error:
            raise _damaged(path, str(error)) from error

    def close(self) -> None:
        if not self.is_in_place():
            # SQLite would leave the log unmerged, where it could be taken for another file's.
            with suppress(sqlite3.Error):
                self._sql.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        self._sql.close()

    def is_in_place(self) -> bool:
        """Writing to a file that has been removed succeeds, and keeps nothing."""
        return all(identity(file) == opened for file, opened in self._files.items())

    def require_in_place(self) -> None:
        if not self.is_in_place():
            raise CatcronError(
                "storage",
                "catcron's database was removed or replaced, so this was not saved. The engine "
                "starts afresh in a moment",
            )

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and on disk at the end. An inner one is part of the outer."""
        if self._sql.in_transaction:
            yield
            return
        changes = self._sql.total_changes
        self.run("BEGIN")
        try:
            yield
            if self._sql.total_changes != changes:
                self.require_in_place()
            self.run("COMMIT")
        finally:
            self._sql.rollback()
        if self._sql.total_changes != changes:
            self.on_commit()

    def run(self, statement: str, *values: object) -> list[Any]:
        try:
            return self._sql.execute(statement, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise CatcronError("storage", f"the database failed: {error}") from error

    def column(self, statement: str, *values: object) -> list[Any]:
        return [row[0] for row in self.run(statement, *values)]

    def value(self, statement: str, *values: object) -> Any:
        rows = self.run(statement, *values)
        return rows[0][0] if rows else None

    def recall(self, name: str) -> str | None:
        value: str | None = self.value("SELECT value FROM meta WHERE name = ?", name)
        return value

    def remember(self, name: str, value: str) -> None:
        with self.transaction():
            self.run("REPLACE INTO meta VALUES (?, ?)", name, value)

    def _migrate(self, migrations: Sequence[str], version: int) -> None:
        try:
            for number, step in enumerate(migrations[version:], start=version + 1):
                self._sql.executescript(f"BEGIN; {step}; PRAGMA user_version = {number}; COMMIT;")
        except sqlite3.Error:
            self._sql.close()
            raise


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _inspect(path: Path, newest: int) -> int:
    """The file's schema version. Read-only, so that a file we refuse stays as it is."""
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as sql:
        version: int = sql.execute("PRAGMA user_version").fetchone()[0]
        if version > newest:
            raise CatcronError(
                "storage",
                f"{path} was written by a newer catcron (schema {version}; this one reads up to "
                f"{newest}). It was left untouched. Upgrade catcron.",
            )
        verdict = sql.execute("PRAGMA quick_check(1)").fetchone()[0]
        if verdict != "ok":
            raise _damaged(path, " ".join(verdict.split()))
        if version == 0 and sql.execute("SELECT 1 FROM sqlite_schema").fetchone():
            raise _damaged(path, "it holds another program's tables")
    return version


def _damaged(path: Path, cause: str) -> CatcronError:
    return CatcronError(
        "storage",
        f"{path} is damaged ({cause}). It was left untouched. Restore a copy, or move it away "
        "to start afresh and use `catcron import`.",
    )
