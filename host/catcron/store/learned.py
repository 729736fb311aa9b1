"""The clues that a task's watch and steps have gathered, apart from its options."""

from typing import Literal

import msgspec

from catcron.protocol.targets import Learned
from catcron.store.database import Table, as_json

Learner = Literal["watch", "steps", "mend"]


class LearnedTable(Table):
    def get(self, task_id: str, learner: Learner) -> Learned:
        query = "SELECT clues FROM learned WHERE task_id = ? AND learner = ?"
        found = self._db.value(query, task_id, learner)
        return msgspec.json.decode(found, type=Learned) if found else {}

    def put(self, task_id: str, learner: Learner, learned: Learned) -> None:
        if learned != self.get(task_id, learner):
            with self._db.transaction():
                insert = "REPLACE INTO learned SELECT id, ?, ? FROM tasks WHERE id = ?"
                self._db.run(insert, learner, as_json(learned), task_id)
