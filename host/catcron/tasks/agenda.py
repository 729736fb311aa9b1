"""When a task next needs the scheduler, and its place in a queue. Tasks are saved from here."""

from typing import Literal

from catcron.protocol.tasks import Task
from catcron.store.tasks import Place, Record, TaskTable, Waiting
from catcron.tasks.history import has_failed

GRACE_MS = 60_000
_AT_ONCE = 0

# What a waiting run needs next: its time, a look at its watch, a page that listens, one that
# serves its tools, a model, or nothing.
Need = Literal["time", "watch", "page", "tools", "model", "nothing"]
_BY_MODE: dict[str, Need] = {"event": "page", "internal": "model", "notice": "nothing"}


def need_of(task: Task, waiting: Waiting) -> Need:
    if waiting.not_before is not None:
        return "time"
    if task.watch and waiting.finding is None:
        return "watch"
    return "tools" if needs_tools(task) and not waiting.is_served else _BY_MODE[task.mode]


def needs_tools(task: Task) -> bool:
    return task.mode == "internal" and bool(task.tools)


def expires_at(record: Record) -> int | None:
    """When the waiting run becomes too late to start, if it ever does."""
    waiting = record.ledger.waiting
    if not waiting or waiting.by_hand or record.task.catch_up or not waiting.run.scheduled_at:
        return None
    return (waiting.due_at or waiting.run.scheduled_at) + GRACE_MS + 1


def trouble_at(record: Record) -> int | None:
    """When the task last gave the user cause to look at it, if it still does."""
    task, ledger = record.task, record.ledger
    if ledger.dismissed:
        return None
    if task.paused_reason:
        return task.updatetime
    if task.overdue_since:
        return task.overdue_since
    return task.lastruntime if task.enabled and has_failed(task) else None


class Agenda:
    def __init__(self, tasks: TaskTable) -> None:
        self._tasks = tasks

    def save(self, record: Record) -> None:
        """Store a new task, or one whose options may have changed."""
        self._tasks.save(record, _place(record))

    def save_progress(self, record: Record) -> None:
        self._tasks.save_progress(record, _place(record))

    def first_needing(self, need: Need) -> Record | None:
        """The one that has waited longest. Those that need a page are in no queue."""
        return self._tasks.first_in(need)


def _place(record: Record) -> Place:
    """Also sets the task's `overdueSince`, so that it ends however the waiting ends."""
    times, queued_as = [record.task.nextruntime, expires_at(record)], None
    record.task.overdue_since = None
    if waiting := record.ledger.waiting:
        need = need_of(record.task, waiting)
        if need not in ("page", "tools"):
            times.append(_AT_ONCE if need == "nothing" else waiting.not_before)
            queued_as = f"{need}:{waiting.run.id}"  # Run ids sort by age.
        elif waiting.is_overdue:
            record.task.overdue_since = waiting.overdue_at
        else:
            times.append(waiting.overdue_at or _AT_ONCE)
    wake_at = min((time for time in times if time is not None), default=None)
    needs_page = waiting is not None and queued_as is None
    return Place(wake_at, queued_as, needs_page, not record.task.enabled, trouble_at(record))
