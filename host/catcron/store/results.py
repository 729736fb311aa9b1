"""The runs that have ended, in that order: which have news, which are unread, and their words.

The rows are narrow and go with their runs, so listing and searching read no run that is not shown.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from catcron.protocol.tasks import Run, Status
from catcron.store.database import Table, as_json
from catcron.text import checksum, searchable

SEARCHED_CHARACTERS = 20_000
ROWS_A_BATCH = 500
# More would find hardly fewer rows, and cost more.
TRIGRAMS_ASKED = 16
_LAST = 2**62


class Result(NamedTuple):
    seq: int
    run_id: str
    task_id: str
    time: int
    status: Status
    is_unread: int
    # The same for runs that said the same.
    digest: int


@dataclass(frozen=True)
class Wanted:
    task_id: str | None = None
    since: float | None = None
    before: float | None = None
    search: str = ""
    status: Status | None = None
    news: bool = False
    unread: bool = False


class ResultTable(Table):
    def add(self, run: Run, is_news: bool, is_unread: bool) -> None:
        said = text = ""
        if is_news:
            data = None if run.data is None else as_json(run.data)
            paths = (file.path for file in run.files or [])
            said = "\n".join(filter(None, [run.error, run.result, data, *paths]))
            text = searchable(said[:SEARCHED_CHARACTERS])
        self._db.run(
            "INSERT INTO results (run_id, task_id, time, status, news, unread, digest, text)"
            " SELECT id, task_id, ?, status, ?, ?, ?, ? FROM runs WHERE id = ?"
            " ON CONFLICT DO NOTHING",
            run.endtime,
            is_news,
            is_unread,
            checksum(said),
            text,
            run.id,
        )

    def seq_of(self, run_id: str) -> int | None:
        seq: int | None = self._db.value("SELECT seq FROM results WHERE run_id = ?", run_id)
        return seq

    def find(self, wanted: Wanted, below: int | None = None) -> Iterator[list[Result]]:
        """Newest first, in batches that each take little time, and that may be empty."""
        first, last = self._bounds(wanted)
        last = last if below is None else min(last, below - 1)
        words = searchable(wanted.search).split()
        query, key = _query(wanted, words)
        values = wanted.task_id, wanted.since, wanted.before, wanted.status
        while True:
            [(count, oldest, rows)] = self._db.run(query, first, last, *values, *words, key)
            yield sorted(msgspec.json.decode(rows, type=list[Result]), reverse=True)
            if count < ROWS_A_BATCH:
                return
            last = oldest - 1

    def count_quiet(self, since: int, before: int, task_id: str | None) -> int:
        index, own = ("results_by_task", "task_id = ?") if task_id else ("results_by_time", "?")
        rows = f"INDEXED BY {index} WHERE time >= ? AND time < ? AND NOT news AND {own}"
        return int(
            self._db.value(f"SELECT count(*) FROM results {rows}", since, before, task_id or 1)
        )

    def quiet_runs(self, since: int, before: int) -> list[tuple[str, Status, int]]:
        """How many each task had, of each status."""
        rows = "INDEXED BY results_by_time WHERE time >= ? AND time < ? AND NOT news"
        query = f"SELECT task_id, status, count(*) FROM results {rows} GROUP BY 1, 2"
        return self._db.run(query, since, before)

    def count_unread(self) -> int:
        """Failures are counted apart, by their tasks."""
        rows = "INDEXED BY results_unread WHERE unread AND status = 'success'"
        return int(self._db.value(f"SELECT count(*) FROM results {rows}"))

    def mark_read(self, run_ids: list[str]) -> None:
        rows = "run_id IN (SELECT value FROM json_each(?)) AND unread"
        with self._db.transaction():
            self._db.run(f"UPDATE results SET unread = 0 WHERE {rows}", as_json(run_ids))

    def _bounds(self, wanted: Wanted) -> tuple[int, int]:
        """A clock that was set back leaves times out of order, so these only narrow the search."""
        times = "FROM results INDEXED BY results_by_time WHERE time"
        first, last = 0, _LAST
        if wanted.since is not None:
            first = self._db.value(f"SELECT min(seq) {times} >= ?", wanted.since) or _LAST
        if wanted.before is not None:
            last = self._db.value(f"SELECT max(seq) {times} < ?", wanted.before) or 0
        return first, last


def _query(wanted: Wanted, words: list[str]) -> tuple[str, str | None]:
    """One batch of candidates from the narrowest index, and those of them that are wanted."""
    trigrams = [word[at : at + 3] for word in words for at in range(len(word) - 2)]
    key_mark, key, order = f"?{7 + len(words)}", None, "seq"
    if wanted.task_id is not None:
        source = f"results INDEXED BY results_by_task WHERE task_id = ?3 AND {key_mark} IS NULL"
    elif trigrams:
        spread = trigrams[:: -(-len(trigrams) // TRIGRAMS_ASKED)]
        key = " AND ".join('"{}"'.format(each.replace('"', '""')) for each in spread)
        order = "result_words.rowid"
        source = f"result_words CROSS JOIN results ON seq = {order}"
        source += f" WHERE result_words MATCH {key_mark}"
    elif wanted.unread:
        source = f"results INDEXED BY results_unread WHERE unread AND {key_mark} IS NULL"
    elif wanted.news or words:
        source = f"results INDEXED BY results_with_news WHERE news AND {key_mark} IS NULL"
    else:
        source = f"results NOT INDEXED WHERE {key_mark} IS NULL"
    tests = [
        "time >= ifnull(?4, time)",
        "time < ifnull(?5, time + 1)",
        "status = ifnull(?6, status)",
    ]
    tests += [name for name in ("news", "unread") if getattr(wanted, name)]
    tests += [f"instr(results.text, ?{7 + number})" for number in range(len(words))]
    columns = "seq, run_id, task_id, time, status, unread, digest"
    batch = (
        f"SELECT {columns}, {' AND '.join(tests)} AS fits FROM {source}"
        f" AND {order} BETWEEN ?1 AND ?2 ORDER BY {order} DESC LIMIT {ROWS_A_BATCH}"
    )
    found = f"json_group_array(json_array({columns})) FILTER (WHERE fits)"
    return f"SELECT count(*), min(seq), {found} FROM ({batch})", key
