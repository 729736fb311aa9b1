"""Stored tasks."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from catcron.protocol.edits import Edits
from catcron.protocol.structs import Data
from catcron.protocol.tasks import ASSISTANTS, Handover, Lack, Outcome, Run, Task
from catcron.store.database import Table, as_json


class Waiting(Data):
    """A run that waits for its next stage, and the requests that have joined it since."""

    run: Run
    latest_slot: int | None = None
    by_hand: bool = False
    # When it was meant to start, and its latest slot too, where that is later than the slot.
    due_at: int | None = None
    latest_due_at: int | None = None
    # On a retry: when it is due.
    not_before: int | None = None
    # On a retry: the previous attempt's failure.
    failure: Outcome | None = None
    input: str | None = None
    # The stages that it has passed, the time that they took, and what they handed on.
    stages_done: list[str] = []
    seconds_used: float = 0
    finding: Handover | None = None
    # Why its next stage last turned it away.
    lacks: Lack | None = None
    # When it will have waited too long for a page, and whether that time has come.
    overdue_at: int | None = None
    is_overdue: bool = False

    def forget_watch(self) -> None:
        """The task now watches something else, so what was found no longer counts."""
        self.finding = None
        self.stages_done = [name for name in self.stages_done if name != "watch"]


class Ledger(Data):
    """What is kept about a task and not shown to scripts."""

    # A digest of the options in the `create` call that made it, or last changed it by key.
    fingerprint: str
    # The revision of the script that last made that call.
    asked_by: str | None = None
    asked_enabled: bool = True
    superseded: bool = False
    # A task of a later version of the script has taken over the user's edits.
    has_successor: bool = False
    failures: int = 0
    # The user has been told that the task is failing, and has yet to hear that it recovered.
    told_of_failure: bool = False
    # Digests of the causes told since it last worked, and when the latest was told.
    told_causes: list[int] = []
    told_at: int = 0
    # The user has seen its latest failure or pause.
    dismissed: bool = False
    edits: Edits | None = None
    # All that an earlier release kept of the user's edits.
    edited: bool = False
    # Every slot up to this time has been dealt with, and so has each within a later span.
    served_until: int = 0
    served_spans: list[tuple[int, int]] = []
    schedule_set_at: int = 0
    # How much of `nextruntime` is random delay.
    jitter: int = 0
    planned_at: int = 0
    waiting: Waiting | None = None


class Record(msgspec.Struct):
    task: Task
    ledger: Ledger


class TaskName(NamedTuple):
    """The name that a script gives a task. Its digest finds one that the user has renamed."""

    text: str
    digest: str


class Place(NamedTuple):
    """The keys by which `due`, `first_in` and the dashboard's groups find a task."""

    wake_at: int | None
    queued_as: str | None
    needs_page: bool
    paused: bool
    trouble_at: int | None


# The digest of the name that a script gave a task which the user has renamed. It has an index.
_OWN_NAME = "json_extract(ledger, '$.edits.replaced.name[0]')"
PREDECESSORS_COMPARED = 20

_read_task = msgspec.json.Decoder(Task).decode
_read_ledger = msgspec.json.Decoder(Ledger).decode


class TaskTable(Table):
    """The owner of a task is its `keeper`."""

    def get(self, task_id: str) -> Record | None:
        return self._first("id = ?", task_id)

    def get_if_waiting(self, task_id: str) -> Record | None:
        return self._first("id = ? AND json_type(ledger, '$.waiting') IS NOT NULL", task_id)

    def with_key(self, owner: str | None, key: str) -> Record | None:
        return self._first("owner = ? AND key = ?", owner or "", key)

    def with_fingerprint(self, owner: str | None, fingerprint: str) -> Record | None:
        return self._first("fingerprint = ? AND owner = ?", fingerprint, owner or "")

    def left_by_others(self, owner: str, name: TaskName, revision: str) -> list[Record]:
        """Enabled, unkeyed tasks of that name and script that this revision never asked for."""
        return self._of_others(owner, name, revision, "json_extract(task, '$.enabled')")

    def predecessors(self, owner: str, name: TaskName, revision: str) -> list[Record]:
        """Some such tasks, enabled or not, that have no successor."""
        condition = (
            "json_extract(ledger, '$.hasSuccessor') IS NULL"
            f" ORDER BY json_extract(ledger, '$.superseded') LIMIT {PREDECESSORS_COMPARED}"
        )
        return self._of_others(owner, name, revision, condition)

    def superseded_namesakes(self, task: Task) -> list[Record]:
        condition = "name = ? AND owner = ? AND json_extract(ledger, '$.superseded')"
        return self._where(condition, task.name, task.script_id)

    def has_namesake(self, task: Task, revision: str) -> bool:
        condition = "name = ? AND owner = ? AND asked_by = ? AND key IS NULL"
        return self._first(condition, task.name, task.script_id, revision) is not None

    def called(self, reference: str) -> list[Record]:
        """Some of the tasks that a person may mean by a name or the start of an id."""
        live_first = "ORDER BY json_extract(ledger, '$.superseded')"
        return self._where(f"name = ? {live_first} LIMIT 10", reference) or self._where(
            "id >= ? AND id < ? LIMIT 10", reference, reference + "\U0010ffff"
        )

    def everything(self) -> list[Record]:
        return self._where("1 ORDER BY seq")

    def due(self, now: int, limit: int) -> list[str]:
        query = "SELECT id FROM tasks WHERE wake_at <= ? ORDER BY wake_at LIMIT ?"
        return self._db.column(query, now, limit)

    def following(self, seq: int, script_id: str | None) -> tuple[int, Record] | None:
        """The next task in the order of their making: one script's, or anyone's."""
        whose = "?2 IS NULL" if script_id is None else "owner = ?2"
        query = (
            f"SELECT seq, task, ledger FROM tasks WHERE seq > ?1 AND {whose} ORDER BY seq LIMIT 1"
        )
        for found, task, ledger in self._db.run(query, seq, script_id):
            return found, Record(_read_task(task), _read_ledger(ledger))
        return None

    def first_in(self, queue: str) -> Record | None:
        """A place in a queue is its name, a colon, and then whatever sorts it."""
        return self._first(
            "queued_as > ? AND queued_as < ? ORDER BY queued_as", f"{queue}:", f"{queue};"
        )

    def any_planned_after(self, time: int) -> bool:
        return bool(self._db.value("SELECT 1 FROM tasks WHERE planned_at > ? LIMIT 1", time))

    def next_wake(self) -> int | None:
        query = "SELECT min(wake_at) FROM tasks WHERE wake_at IS NOT NULL"
        time: int | None = self._db.value(query)
        return time

    def count(self, script_id: str | None = None) -> int:
        if script_id is None:
            return int(self._db.value("SELECT count(*) FROM tasks"))
        return int(self._db.value("SELECT count(*) FROM tasks WHERE owner = ?", script_id))

    def listing(self, owner: str | None) -> Iterator[list[bytes]]:
        """The tasks that one owner sees, or all, as the JSON in which they are stored."""
        whose = "?1 IS NULL" if owner is None else "owner = ?1"
        if owner == ASSISTANTS:
            whose = f"({whose} OR json_extract(task, '$.shared'))"
        query = f"SELECT seq, CAST(task AS BLOB) FROM tasks WHERE {whose} AND seq > ifnull(?2, 0)"
        return self._db.in_batches(f"{query} ORDER BY seq", owner)

    def save(self, record: Record, place: Place) -> None:
        """Store a new task, or one whose options may have changed."""
        query = (
            "INSERT INTO tasks (wake_at, queued_as, needs_page, paused, trouble_at, planned_at,"
            " ledger, task, id, owner, key, name, fingerprint, asked_by, model)"
            " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15)"
            " ON CONFLICT (id) DO UPDATE SET wake_at = ?1, queued_as = ?2, needs_page = ?3,"
            " paused = ?4, trouble_at = ?5, planned_at = ?6, ledger = ?7, task = ?8, key = ?11,"
            " name = ?12, fingerprint = ?13, asked_by = ?14, model = ?15"
        )
        self._db.run(query, *_progress(record, place), *_search_keys(record))

    def save_progress(self, record: Record, place: Place) -> None:
        """Like `save`, but leaves the columns by which `create` finds a task alone."""
        self._db.run(
            "UPDATE tasks SET wake_at = ?, queued_as = ?, needs_page = ?, paused = ?,"
            " trouble_at = ?, planned_at = ?, ledger = ?, task = ? WHERE id = ?",
            *_progress(record, place),
        )

    def remove(self, task_id: str) -> None:
        self._db.run("DELETE FROM tasks WHERE id = ?", task_id)

    def watched_text(self, task_id: str) -> str | None:
        text: str | None = self._db.value("SELECT text FROM watched WHERE task_id = ?", task_id)
        return text

    def set_watched_text(self, task_id: str, text: str | None) -> None:
        if text is None:
            self._db.run("DELETE FROM watched WHERE task_id = ?", task_id)
        else:
            self._db.put("watched", task_id, text)

    def _of_others(self, owner: str, name: TaskName, revision: str, rest: str) -> list[Record]:
        # As two ranges, so that the index passes over this revision's own tasks.
        searches = [
            (f"name = ? AND {_OWN_NAME} IS NULL AND asked_by < ?", name.text),
            (f"name = ? AND {_OWN_NAME} IS NULL AND asked_by > ?", name.text),
            (f"{_OWN_NAME} = ? AND asked_by != ?", name.digest),
        ]
        return [
            record
            for search, sought in searches
            for record in self._where(
                f"{search} AND owner = ? AND key IS NULL AND {rest}", sought, revision, owner
            )
        ]

    def _first(self, condition: str, *values: object) -> Record | None:
        return next(iter(self._where(f"{condition} LIMIT 1", *values)), None)

    def _where(self, condition: str, *values: object) -> list[Record]:
        rows = self._db.run(f"SELECT task, ledger FROM tasks WHERE {condition}", *values)
        return [Record(_read_task(task), _read_ledger(ledger)) for task, ledger in rows]


def _progress(record: Record, place: Place) -> tuple[object, ...]:
    task, ledger = record.task, record.ledger
    return *place, ledger.planned_at, as_json(ledger), as_json(task), task.id


def _search_keys(record: Record) -> tuple[object, ...]:
    task, ledger = record.task, record.ledger
    asks_model = task.mode == "internal" or task.mend
    owner, model = task.keeper or "", (task.model_id or "") if asks_model else None
    return owner, task.key, task.name, ledger.fingerprint, ledger.asked_by or "", model
