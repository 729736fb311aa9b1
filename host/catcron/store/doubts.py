"""For each task that has stopped because a thing was not found, the candidates and a picture."""

import msgspec

from catcron.protocol.targets import Doubt
from catcron.store.database import Table, as_json


class DoubtTable(Table):
    def get(self, task_id: str) -> Doubt | None:
        found = self._db.value("SELECT doubt FROM doubts WHERE task_id = ?", task_id)
        return msgspec.json.decode(found, type=Doubt) if found else None

    def put(self, task_id: str, doubt: Doubt) -> None:
        with self._db.transaction():
            insert = "REPLACE INTO doubts SELECT id, ? FROM tasks WHERE id = ?"
            self._db.run(insert, as_json(doubt), task_id)

    def clear(self, task_id: str) -> None:
        # Nearly every read finds none, and is spared a commit.
        if self._db.value("SELECT 1 FROM doubts WHERE task_id = ?", task_id):
            with self._db.transaction():
                self._db.run("DELETE FROM doubts WHERE task_id = ?", task_id)
