"""Opening the SQLite file safely, and transactions on it."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import Why
from catcron.store.migrations import FUNCTIONS, MIGRATIONS
from catcron.system.files import identity, is_same_file

BATCH_BYTES = 256 * 1024
CHECKED_BYTES = 10_000_000


class Database:
    def __init__(self, path: Path, migrations: Sequence[str] = MIGRATIONS) -> None:
        self.on_commit: Callable[[], None] = lambda: None
        self._owed: list[Callable[[], None]] = []
        self._events: list[Callable[[], None]] = []
        try:
            version = _inspect(path, len(migrations)) if path.exists() else 0
            self._sql = sqlite3.connect(path, isolation_level=None)
            self._sql.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
                "PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 8000000;"
                "PRAGMA secure_delete = ON;"
            )
            self._migrate(migrations, version)
            self._scrub_once()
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
        return all(is_same_file(file, opened) for file, opened in self._files.items())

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
            for write in self._owed:
                write()
            yield
            if self._sql.total_changes != changes:
                self.require_in_place()
            self.run("COMMIT")
            self._owed.clear()
        finally:
            self._sql.rollback()
            events = self.take_events()
        for event in events:
            event()
        if self._sql.total_changes != changes:
            self.on_commit()

    def after_commit(self, event: Callable[[], None]) -> None:
        """Tell of a change once it is on disk, and never if it is rolled back."""
        if self._sql.in_transaction:
            self._events.append(event)
        else:
            event()

    def take_events(self) -> list[Callable[[], None]]:
        """Those that wait for this commit. The caller takes on the duty to run them."""
        events, self._events = self._events, []
        return events

    @property
    def in_transaction(self) -> bool:
        return self._sql.in_transaction

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Within a transaction: an error undoes this part alone."""
        self.run("SAVEPOINT part")
        try:
            yield
        except BaseException:
            self.run("ROLLBACK TO part")
            raise
        finally:
            self.run("RELEASE part")

    def write_or_owe(self, write: Callable[[], None]) -> CatcronError | None:
        """What the disk cannot take now is written with the next transaction that it can."""
        self._owed.append(write)
        try:
            with self.transaction():
                return None
        except Exception as error:
            if isinstance(error.__cause__, sqlite3.OperationalError):
                return CatcronError("storage", str(error))
            self._owed.remove(write)  # It would never succeed, and would hold up all else.
            raise

    def run(self, statement: str, *values: object) -> list[Any]:
        try:
            return self._sql.execute(statement, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise Why.databaseFailed.error(error) from error

    def column(self, statement: str, *values: object) -> list[Any]:
        return [row[0] for row in self.run(statement, *values)]

    def in_batches(self, statement: str, *values: object) -> Iterator[list[bytes]]:
        """The second column of a query whose first is a key, some 256 kB at a time.

        The query's last value is the key to go on from, which is NULL at first.
        """
        key = None
        while True:
            batch, size = [], 0
            try:
                with closing(self._sql.execute(statement, (*values, key))) as rows:
                    for row in rows:
                        key, item = row
                        batch.append(item)
                        if (size := size + len(item)) > BATCH_BYTES:
                            break
            except sqlite3.DatabaseError as error:
                raise Why.databaseFailed.error(error) from error
            if batch:
                yield batch
            if size <= BATCH_BYTES:
                return

    def value(self, statement: str, *values: object) -> Any:
        rows = self.run(statement, *values)
        return rows[0][0] if rows else None

    def put(self, table: str, *row: object) -> None:
        """Add a whole row, in place of any that has its key."""
        self.run(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", *row)

    def trim(self, table: str, rows: str, *values: object, keep: int) -> None:
        """`rows` is a condition and an order. Delete all but the first few that it finds."""
        excess = f"SELECT rowid FROM {table} WHERE {rows} LIMIT -1 OFFSET ?"
        self.run(f"DELETE FROM {table} WHERE rowid IN ({excess})", *values, keep)

    def recall(self, name: str) -> str | None:
        value: str | None = self.value("SELECT value FROM meta WHERE name = ?", name)
        return value

    def remember(self, name: str, value: str) -> None:
        with self.transaction():
            self.put("meta", name, value)

    def clear_log(self) -> bool:
        """Empty the write-ahead log, which keeps old pages. False while an export reads them."""
        patience = self.value("PRAGMA busy_timeout")
        self.run("PRAGMA busy_timeout = 0")
        try:
            return not self.value("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            self.run(f"PRAGMA busy_timeout = {patience}")

    def _scrub_once(self) -> None:
        """Rewrite the file if a migration found that its unused space may hold passwords."""
        with suppress(CatcronError):  # The disk is full, so the next start tries again.
            if self.recall("needs scrubbing"):
                self.run("VACUUM")
                self.run("DELETE FROM meta WHERE name = 'needs scrubbing'")
                self.clear_log()

    def _migrate(self, migrations: Sequence[str], version: int) -> None:
        for function in FUNCTIONS:
            self._sql.create_function(function.__name__, -1, function, deterministic=True)
        try:
            for number, step in enumerate(migrations[version:], start=version + 1):
                self._sql.executescript(f"BEGIN; {step}; PRAGMA user_version = {number}; COMMIT;")
        except sqlite3.Error:
            self._sql.close()
            raise


class Snapshot(Database):
    """The data as it stood at one moment, for reading while the engine goes on writing."""

    def __init__(self, path: Path) -> None:
        self._files, self._events = {}, []
        try:
            self._sql = sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, isolation_level=None)
        except sqlite3.Error as error:
            raise CatcronError("storage", f"{path} could not be opened: {error}") from error
        self.run("BEGIN")
        if self.value("PRAGMA user_version") != len(MIGRATIONS):
            self.close()
            raise CatcronError("storage", "the engine is of another version: run `catcron stop`")


class Table:
    """Base of the classes that hold the SQL, one for each kind of thing that is stored."""

    def __init__(self, database: Database) -> None:
        self._db = database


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
        # Reading a large file whole would make each start slow. Damage then shows where it is read.
        if version < newest or path.stat().st_size < CHECKED_BYTES:
            check_whole(path)
        if version == 0 and sql.execute("SELECT 1 FROM sqlite_schema").fetchone():
            raise _damaged(path, "it holds another program's tables")
    return version


def check_whole(path: Path) -> None:
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as sql:
            verdict = sql.execute("PRAGMA quick_check(1)").fetchone()[0]
    except sqlite3.OperationalError:  # It is locked, or the disk fails: that is no damage.
        raise
    except sqlite3.DatabaseError as error:
        verdict = str(error)
    if verdict != "ok":
        raise _damaged(path, " ".join(verdict.split()))


def _damaged(path: Path, cause: str) -> CatcronError:
    return CatcronError(
        "storage",
        f"{path} is damaged ({cause}). Restore a copy, or move it away "
        "to start afresh and use `catcron import`.",
    )
