"""The changes that runs of watches found, as their pages show them."""

from msgspec import Raw

from catcron.protocol.watch import ShownChange
from catcron.store.database import Database, as_json

CHANGES_KEPT = 100


class ChangeTable:
    def __init__(self, database: Database) -> None:
        self._db = database

    def get(self, run_id: str) -> Raw | None:
        found = self._db.value("SELECT change FROM watch_changes WHERE run_id = ?", run_id)
        return Raw(found) if found else None

    def put(self, task_id: str, run_id: str, change: ShownChange) -> None:
        with self._db.transaction():
            self._db.run(
                "INSERT OR REPLACE INTO watch_changes SELECT id, ? FROM runs WHERE id = ?",
                *(as_json(change), run_id),
            )
            self._db.run(
                "DELETE FROM watch_changes WHERE run_id IN (SELECT id FROM runs"
                " JOIN watch_changes ON run_id = id WHERE task_id = ?"
                " ORDER BY seq DESC LIMIT -1 OFFSET ?)",
                *(task_id, CHANGES_KEPT),
            )
