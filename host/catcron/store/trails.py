"""What a model did in the browser in a run that succeeded, from which steps can be made."""

import msgspec

from catcron.protocol.recording import Trace
from catcron.store.database import Table, as_json


class TrailTable(Table):
    def get(self, run_id: str) -> list[Trace]:
        found = self._db.value("SELECT trail FROM trails WHERE run_id = ?", run_id)
        return msgspec.json.decode(found or "[]", type=list[Trace])

    def has(self, run_id: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM trails WHERE run_id = ?", run_id))

    def put(self, run_id: str, trail: list[Trace]) -> None:
        insert = "REPLACE INTO trails SELECT id, ? FROM runs WHERE id = ?"
        self._db.run(insert, as_json(trail), run_id)
