"""Read-only questions across tables, for the dashboard and the command line."""

from typing import Literal

import msgspec

from catcron.protocol.structs import Data
from catcron.protocol.tasks import Status, Task
from catcron.store.database import Database

Group = Literal["all", "failing", "waiting", "paused"]

# A plain search of a task's JSON spares parsing it. Within a name or prompt, quotes are escaped.
_GROUPS: dict[Group, str] = {
    "all": "1",
    "failing": """instr(task, '"lastRunError"')"""
    " AND json_extract(task, '$.lastRunStatus') = 'error'",
    "paused": """instr(task, '"enabled":false')""",
    "waiting": "queued_as IS NULL AND id IN"
    " (SELECT task_id FROM runs WHERE status IN ('waiting', 'running') AND status = 'waiting')",
}
_SEARCH = (
    "instr(lower(name), lower(?1)) OR id = ?1 OR owner IN (SELECT id FROM scripts"
    " WHERE instr(lower(json_extract(script, '$.name')), lower(?1)) OR EXISTS"
    " (SELECT 1 FROM json_each(script, '$.names') WHERE instr(lower(value), lower(?1))))"
)


class Selection(Data):
    """The first tasks of a group, and the size of the whole group."""

    total: int
    tasks: list[Task]


class Reports:
    def __init__(self, database: Database) -> None:
        self._db = database

    def search(self, text: str, offset: int, limit: int, group: Group = "all") -> Selection:
        if not text:
            return self._select(_GROUPS[group], "seq", limit, offset)
        return self._select(f"({_SEARCH}) AND {_GROUPS[group]}", "seq", limit, offset, text)

    def only(self, task_id: str) -> Selection:
        return self._select("id = ?", "seq", 1, 0, task_id)

    def count_using(self, model_id: str | None) -> int:
        """The internal tasks that name this model, or with None no model."""
        query = (
            "SELECT count(*) FROM tasks WHERE json_extract(task, '$.mode') = 'internal'"
            " AND json_extract(task, '$.modelId') IS ?"
        )
        return int(self._db.value(query, model_id))

    def sure_to_ask_a_model(self, by: int, limit: int) -> list[Task]:
        """The first internal tasks that are due by then, but for those behind a watch."""
        rows = self._db.column(
            "SELECT task FROM"
            " (SELECT task FROM tasks WHERE wake_at <= ? ORDER BY wake_at LIMIT 500)"
            " WHERE json_extract(task, '$.mode') = 'internal'"
            " AND json_extract(task, '$.watch') IS NULL LIMIT ?",
            *(by, limit),
        )
        return [msgspec.json.decode(row, type=Task) for row in rows]

    def upcoming(self, limit: int) -> Selection:
        return self._select("wake_at IS NOT NULL", "wake_at", limit)

    def failing(self, limit: int) -> Selection:
        return self._select(_GROUPS["failing"], "seq DESC", limit)

    def waiting_for_page(self, limit: int) -> Selection:
        return self._select(_GROUPS["waiting"], "seq", limit)

    def open_status(self, task_id: str) -> Status | None:
        """Not always the newest run's: slots that fall during a run are recorded after it."""
        query = "SELECT status FROM runs WHERE task_id = ? AND status IN ('waiting', 'running')"
        return next(iter(self._db.column(query, task_id)), None)

    def recent_statuses(self, task_id: str, limit: int) -> list[Status]:
        query = "SELECT status FROM runs WHERE task_id = ? ORDER BY seq DESC LIMIT ?"
        return self._db.column(query, task_id, limit)

    def _select(
        self, condition: str, order: str, limit: int, offset: int = 0, *values: object
    ) -> Selection:
        total = self._db.value(f"SELECT count(*) FROM tasks WHERE {condition}", *values)
        rows = self._db.column(
            f"SELECT task FROM tasks WHERE {condition} ORDER BY {order} LIMIT ? OFFSET ?",
            *(*values, min(limit, total), offset),
        )
        return Selection(total, [msgspec.json.decode(row, type=Task) for row in rows])
