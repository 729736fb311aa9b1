"""Read-only questions across tables, for the dashboard and the command line.

The listings read narrow indexes, so they do not grow with the tasks' prompts.
"""

from collections.abc import Iterator
from datetime import date
from typing import Literal, NamedTuple

import msgspec

from catcron.protocol.tasks import Status, Task
from catcron.store.database import Table, as_json

Group = Literal["all", "failing", "waiting", "paused"]
Listing = Group | Literal["upcoming", "running"]

ROWS_A_BATCH = 200


class _Query(NamedTuple):
    source: str
    order: str


# ?1 holds the ids of the scripts that are switched off.
_QUERIES: dict[Listing, _Query] = {
    "all": _Query("tasks_in_order WHERE ?1 IS NOT NULL", "seq"),
    "paused": _Query("tasks_paused WHERE paused AND ?1 IS NOT NULL", "seq"),
    "waiting": _Query("tasks_needing_page WHERE needs_page AND ?1 IS NOT NULL", "seq"),
    # A task with no next slot also wakes, to be told of as overdue.
    "upcoming": _Query(
        "tasks_by_wake WHERE wake_at IS NOT NULL AND ?1 IS NOT NULL AND seq NOT IN"
        " (SELECT seq FROM tasks WHERE needs_page AND json_extract(task, '$.nextruntime') IS NULL)",
        "wake_at",
    ),
    "running": _Query(
        "sqlite_autoindex_tasks_1 WHERE ?1 IS NOT NULL AND id IN (SELECT task_id FROM runs"
        " WHERE status IN ('waiting', 'running') AND status = 'running')",
        "seq",
    ),
    "failing": _Query(
        "tasks_in_trouble WHERE trouble_at IS NOT NULL"
        " AND owner NOT IN (SELECT value FROM json_each(?1))",
        "trouble_at DESC",
    ),
}


class Entry(NamedTuple):
    """What a search looks at."""

    id: str
    owner: str
    name: str


class Reports(Table):
    """`off` is the ids of the scripts that are switched off, whose tasks need no attention."""

    def members(
        self, listing: Listing, off: list[str], limit: int = -1, offset: int = 0
    ) -> list[int]:
        """The numbers of its tasks, in its order."""
        source, order = _QUERIES[listing]
        page = f"SELECT seq FROM tasks INDEXED BY {source} ORDER BY {order} LIMIT ?2 OFFSET ?3"
        # As one value, since making a row for each of 100,000 takes ten times as long.
        query = f"SELECT json_group_array(seq) FROM ({page})"
        joined = self._db.value(query, as_json(off), limit, offset)
        return msgspec.json.decode(joined, type=list[int])

    def count(self, listing: Listing, off: list[str]) -> int:
        query = f"SELECT count(*) FROM tasks INDEXED BY {_QUERIES[listing].source}"
        return int(self._db.value(query, as_json(off)))

    def entries(self, numbers: list[int]) -> Iterator[list[Entry]]:
        """In batches, each read when it is asked for. A task that has gone since is left out."""
        for start in range(0, len(numbers), ROWS_A_BATCH):
            rows = self._db.run(
                "SELECT tasks.id, owner, name FROM json_each(?) AS wanted"
                " CROSS JOIN tasks ON seq = wanted.value",
                as_json(numbers[start : start + ROWS_A_BATCH]),
            )
            yield list(map(Entry._make, rows))

    def name_of(self, task_id: str) -> str:
        return self._db.value("SELECT name FROM tasks WHERE id = ?", task_id) or ""

    def delivering_to(self, channel: str) -> list[str]:
        """The names of the tasks that name it."""
        named = "SELECT 1 FROM json_each(task, '$.deliver') WHERE value = ?"
        rows = f"instr(task, '\"deliver\":') AND EXISTS ({named})"
        return self._db.column(f"SELECT name FROM tasks WHERE {rows} ORDER BY seq", channel)

    def of_script(self, script_id: str, limit: int, offset: int) -> list[str]:
        query = "SELECT id FROM tasks WHERE owner = ? ORDER BY seq LIMIT ? OFFSET ?"
        return self._db.column(query, script_id, limit, offset)

    def top_spenders(self, day: date, limit: int) -> list[str]:
        query = "SELECT task_id FROM usage WHERE day = ? ORDER BY total DESC LIMIT ?"
        return self._db.column(query, str(day), limit)

    def count_using(self, model_id: str | None) -> int:
        """The internal tasks that name this model, or with None no model."""
        return int(self._db.value("SELECT count(*) FROM tasks WHERE model = ?", model_id or ""))

    def sure_to_ask_a_model(self, by: int, limit: int) -> list[Task]:
        """The first internal tasks that are due by then, but for those behind a watch."""
        query = (
            "SELECT task FROM"
            " (SELECT task FROM tasks WHERE wake_at <= ? ORDER BY wake_at LIMIT 500)"
            " WHERE json_extract(task, '$.mode') = 'internal'"
            " AND json_extract(task, '$.watch') IS NULL LIMIT ?"
        )
        return [msgspec.json.decode(row, type=Task) for row in self._db.column(query, by, limit)]

    def has_plans_without_browser(self) -> bool:
        """Whether a task that needs no browser has a next slot, or a retry that waits."""
        query = (
            "SELECT 1 FROM tasks WHERE wake_at IS NOT NULL"
            " AND json_extract(task, '$.mode') != 'event'"
            " AND json_extract(task, '$.watch.browser') IS NOT 1"
            " AND json_extract(task, '$.browserHosts[0]') IS NULL"
            " AND json_extract(task, '$.steps[0]') IS NULL"
            " AND json_extract(task, '$.tools[0]') IS NULL LIMIT 1"
        )
        return bool(self._db.value(query))

    def open_status(self, task_id: str) -> Status | None:
        """Not always the newest run's: slots that fall during a run are recorded after it."""
        query = "SELECT status FROM runs WHERE task_id = ? AND status IN ('waiting', 'running')"
        return next(iter(self._db.column(query, task_id)), None)

    def recent_statuses(self, task_id: str, limit: int) -> list[Status]:
        query = "SELECT status FROM runs WHERE task_id = ? ORDER BY seq DESC LIMIT ?"
        return self._db.column(query, task_id, limit)
