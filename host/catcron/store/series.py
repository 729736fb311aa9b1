"""Each task's numbers over time. They are kept apart from its runs, and outlive them."""

from collections.abc import Sequence
from typing import NamedTuple

from catcron.protocol.results import Sample
from catcron.store.database import Table, as_json

SERIES_A_TASK = 20
MAX_NAME_CHARACTERS = 200
# Room for the lowest and the highest of each hour of a year, beside the newest samples.
SAMPLES_KEPT = 20_000
NEWEST_KEPT_WHOLE = 2000
THINNED_AT_ONCE = 500
HOUR_MS = 3_600_000
# What a number watch reads.
WATCHED = "value"


class Series(NamedTuple):
    id: int
    task_id: str
    name: str
    # The newest sample, as its page writes it.
    text: str | None


class SeriesTable(Table):
    """Callers that write hold a transaction."""

    def add(
        self, task_id: str, name: str, samples: Sequence[Sample], text: str | None = None
    ) -> bool:
        """False if it has them already, or the task has no room for another name."""
        own = "FROM series WHERE task_id = ?1"
        self._db.run(
            "INSERT INTO series (task_id, name) SELECT ?1, ?2"
            f" WHERE (SELECT count(*) {own}) < ?3 AND length(?2) <= ?4 ON CONFLICT DO NOTHING",
            task_id,
            name,
            SERIES_A_TASK,
            MAX_NAME_CHARACTERS,
        )
        if (series := self._db.value(f"SELECT id {own} AND name = ?2", task_id, name)) is None:
            return False
        pairs = "json_extract(value, '$[0]'), json_extract(value, '$[1]') FROM json_each(?)"
        self._db.run(f"INSERT OR IGNORE INTO samples SELECT ?, {pairs}", series, as_json(samples))
        added = self._count_changes(series, +1)
        newest = self._db.value("SELECT max(time) FROM samples WHERE series = ?", series)
        if added and any(time == newest for time, _ in samples):
            self._db.run("UPDATE series SET text = ? WHERE id = ?", text, series)
        if self._excess(series) > 0:
            self._thin_some(series)
            self._drop_oldest(series, max(0, self._excess(series)))
        return added > 0

    def of_task(self, task_id: str) -> list[Series]:
        """What its watch reads comes first."""
        query = (
            "SELECT id, task_id, name, text FROM series WHERE task_id = ? ORDER BY name != ?, id"
        )
        return list(map(Series._make, self._db.run(query, task_id, WATCHED)))

    def newest_tasks(self, limit: int) -> list[str]:
        """Of those that have numbers and are not paused."""
        rows = "FROM tasks WHERE id IN (SELECT task_id FROM series) AND NOT paused"
        return self._db.column(f"SELECT id {rows} ORDER BY seq DESC LIMIT ?", limit)

    def samples(self, series: Series, since: float = 0) -> list[Sample]:
        query = "SELECT time, value FROM samples WHERE series = ? AND time >= ? ORDER BY time"
        return self._db.run(query, series.id, since)

    def remove_some(self, task_id: str) -> bool:
        """Delete a few of a removed task's samples. False if none is left."""
        return any(self._drop_oldest(each.id, THINNED_AT_ONCE) for each in self.of_task(task_id))

    def _excess(self, series: int) -> int:
        return int(self._db.value("SELECT count FROM series WHERE id = ?", series)) - SAMPLES_KEPT

    def _thin_some(self, series: int) -> None:
        """The oldest hours that are still whole keep only their lowest and their highest."""
        start = self._db.value("SELECT thinned_to FROM series WHERE id = ?", series)
        times = "SELECT time FROM samples WHERE series = ? AND time >= ? ORDER BY time"
        reach = self._db.value(f"{times} LIMIT 1 OFFSET ?", series, start, THINNED_AT_ONCE)
        whole = self._db.value(f"{times} DESC LIMIT 1 OFFSET ?", series, start, NEWEST_KEPT_WHOLE)
        if reach is None or whole is None or (end := (reach // HOUR_MS + 1) * HOUR_MS) > whole:
            return
        rows = "FROM samples WHERE series = ?1 AND time >= ?2 AND time < ?3"
        peaks = " UNION ".join(
            f"SELECT time FROM (SELECT time, {peak}(value) {rows} GROUP BY time / {HOUR_MS})"
            for peak in ("min", "max")
        )
        self._db.run(f"DELETE {rows} AND time NOT IN ({peaks})", series, start, end)
        self._count_changes(series, -1)
        self._db.run("UPDATE series SET thinned_to = ? WHERE id = ?", end, series)

    def _drop_oldest(self, series: int, count: int) -> int:
        oldest = "SELECT time FROM samples WHERE series = ?1 ORDER BY time LIMIT ?2"
        self._db.run(f"DELETE FROM samples WHERE series = ?1 AND time IN ({oldest})", series, count)
        return self._count_changes(series, -1)

    def _count_changes(self, series: int, sign: int) -> int:
        """Of the last statement, so that no write has to count a series."""
        changes: int = self._db.value("SELECT changes()")
        self._db.run("UPDATE series SET count = count + ? WHERE id = ?", sign * changes, series)
        return changes
