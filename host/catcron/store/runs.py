"""Stored runs, with their transcripts and the changes that their watches found."""

import zlib
from collections.abc import Iterator

import msgspec

from catcron.protocol.tasks import Run, Status
from catcron.protocol.watch import ShownChange
from catcron.store.database import Table, as_json

RUNS_KEPT = 500
# In a full history, skipped and missed runs beyond this many are the first to go.
SKIPS_KEPT = 50
TRANSCRIPTS_KEPT = 100
CHANGES_KEPT = 100

_ENDED = "status NOT IN ('waiting', 'running')"
_COMPLETED = "task_id = ? AND status IN ('success', 'error')"

_read_run = msgspec.json.Decoder(Run).decode


class RunTable(Table):
    def get(self, run_id: str) -> Run | None:
        return self._first("id = ?", run_id)

    def newest(self, task_id: str, limit: int) -> list[Run]:
        return self._where("task_id = ? ORDER BY seq DESC LIMIT ?", task_id, min(limit, RUNS_KEPT))

    def listing(self, task_id: str, limit: int) -> Iterator[list[bytes]]:
        """The newest, as the JSON in which they are stored."""
        newest = "SELECT seq FROM runs WHERE task_id = ? ORDER BY seq DESC LIMIT ?"
        kept = self._db.column(newest, task_id, min(limit, RUNS_KEPT)) or [-1]
        rows = "task_id = ?1 AND seq >= ?2 AND seq < ifnull(?4, ?3 + 1) ORDER BY seq DESC"
        query = f"SELECT seq, CAST(run AS BLOB) FROM runs WHERE {rows}"
        return self._db.in_batches(query, task_id, kept[-1], kept[0])

    def remove_some(self, task_id: str) -> bool:
        """Delete a few of a removed task's messages, or else ended runs. False if none is left."""
        some = f"FROM runs WHERE task_id = ? AND {_ENDED} LIMIT 50"
        messages = f"SELECT seq FROM steps WHERE run_id IN (SELECT id {some}) LIMIT 50"
        batches = f"steps WHERE seq IN ({messages})", f"runs WHERE seq IN (SELECT seq {some})"
        return any(self._db.run(f"DELETE FROM {rows} RETURNING 1", task_id) for rows in batches)

    def newest_completed(self, task_id: str, limit: int) -> list[Run]:
        return self._where(f"{_COMPLETED} ORDER BY seq DESC LIMIT ?", task_id, limit)

    def newest_answered(self, task_id: str, limit: int) -> list[Run]:
        """The completed runs that reached the model."""
        spent = "SELECT 1 FROM json_each(run, '$.usage') WHERE key LIKE '%Tokens' AND value > 0"
        asked = f"json_type(run, '$.usage') = 'object' AND (status = 'success' OR EXISTS ({spent}))"
        return self._where(f"{_COMPLETED} AND {asked} ORDER BY seq DESC LIMIT ?", task_id, limit)

    def running(self) -> list[Run]:
        # The first test lets SQLite use the index of open runs.
        return self._where("status IN ('waiting', 'running') AND status = 'running'")

    def open(
        self, task_id: str | None, status: Status | None, older_than: str | None, limit: int
    ) -> list[Run]:
        """Those that wait or are under way, newest first. None is older than one that has ended."""
        is_open = "status IN ('waiting', 'running')"
        below = f"SELECT seq FROM runs WHERE id = ?3 AND {is_open}"
        newest = (
            f"SELECT seq FROM runs INDEXED BY runs_open WHERE {is_open}"
            " AND task_id = ifnull(?1, task_id) AND status = ifnull(?2, status)"
            f" AND (?3 IS NULL OR seq < ({below})) ORDER BY seq DESC LIMIT ?4"
        )
        return self._where(
            f"seq IN ({newest}) ORDER BY seq DESC", task_id, status, older_than, limit
        )

    def save(self, run: Run) -> None:
        insert = "INSERT INTO runs (id, task_id, status, run) VALUES (?1, ?2, ?3, ?4)"
        query = f"{insert} ON CONFLICT (id) DO UPDATE SET status = ?3, run = ?4"
        self._db.run(query, run.id, run.task_id, run.status, as_json(run))
        if run.endtime is not None:
            self._trim(run)

    def amend(self, run: Run) -> None:
        """Store what has become of an ended run, if it is still kept."""
        self._db.run("UPDATE runs SET run = ? WHERE id = ?", as_json(run), run.id)

    def mark_unheard(self, run_id: str, unheard: bool) -> None:
        """Whether the run has yet to be given to a result listener."""
        self._db.run("UPDATE runs SET unheard = ? WHERE id = ?", unheard, run_id)

    def oldest_unheard(self, task_id: str) -> Run | None:
        return self._first("task_id = ? AND unheard ORDER BY seq", task_id)

    def add_message(self, run_id: str, message: object) -> None:
        self._db.run("INSERT INTO steps (run_id, message) VALUES (?, ?)", run_id, as_json(message))

    def transcript(self, run_id: str) -> list[msgspec.Raw]:
        rows = self._db.column("SELECT message FROM steps WHERE run_id = ? ORDER BY seq", run_id)
        return [msgspec.Raw(row) for row in rows]

    def _trim(self, ended: Run) -> None:
        drop_one = (
            "WITH skips AS (SELECT count(*) AS number, min(seq) AS oldest FROM runs"
            "   WHERE task_id = ?1 AND status IN ('skipped', 'missed'))"
            " DELETE FROM runs WHERE seq = coalesce("
            "   (SELECT oldest FROM skips WHERE number > ?2),"
            f"  (SELECT seq FROM runs WHERE task_id = ?1 AND {_ENDED} ORDER BY seq LIMIT 1))"
        )
        count = self._db.value("SELECT count(*) FROM runs WHERE task_id = ?", ended.task_id)
        for _ in range(count - RUNS_KEPT):
            self._db.run(drop_one, ended.task_id, SKIPS_KEPT)
        if ended.conversation_id:
            older = f"SELECT id FROM runs WHERE {_COMPLETED} ORDER BY seq DESC LIMIT -1 OFFSET ?"
            query = f"DELETE FROM steps WHERE run_id IN ({older})"
            self._db.run(query, ended.task_id, TRANSCRIPTS_KEPT)

    def _first(self, condition: str, *values: object) -> Run | None:
        return next(iter(self._where(f"{condition} LIMIT 1", *values)), None)

    def _where(self, condition: str, *values: object) -> list[Run]:
        rows = self._db.column(f"SELECT run FROM runs WHERE {condition}", *values)
        return [_read_run(row) for row in rows]


class ChangeTable(Table):
    def get(self, run_id: str) -> msgspec.Raw | None:
        found = self._db.value("SELECT change FROM watch_changes WHERE run_id = ?", run_id)
        # Those of earlier releases are text.
        return found and msgspec.Raw(zlib.decompress(found) if isinstance(found, bytes) else found)

    def has(self, run_id: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM watch_changes WHERE run_id = ?", run_id))

    def put(self, task_id: str, run_id: str, change: ShownChange) -> None:
        insert = "REPLACE INTO watch_changes SELECT id, ? FROM runs WHERE id = ?"
        runs = "SELECT id FROM runs JOIN watch_changes ON run_id = id WHERE task_id = ?"
        older = f"{runs} ORDER BY seq DESC LIMIT -1 OFFSET ?"
        trim = f"DELETE FROM watch_changes WHERE run_id IN ({older})"
        with self._db.transaction():
            self._db.run(insert, zlib.compress(msgspec.json.encode(change)), run_id)
            self._db.run(trim, task_id, CHANGES_KEPT)
