"""When a task next needs the scheduler, and its place in a queue. Tasks are saved from here."""

from catcron.store.tasks import Place, Record, TaskTable
from catcron.tasks.history import has_failed
from catcron.tasks.stages import stages_left

GRACE_MS = 60_000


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


def _place(record: Record) -> Place:
    """Also sets the task's `overdueSince`, so that it ends however the waiting ends."""
    times, queued_as = [record.task.nextruntime, expires_at(record)], None
    record.task.overdue_since = None
    waiting = record.ledger.waiting
    if waiting and waiting.not_before is not None:
        times.append(waiting.not_before)
    elif waiting:
        # A run that lacks a page is in no queue: `Listeners` says when to try it again.
        if waiting.lacks in (None, "browser"):
            queue = waiting.lacks or stages_left(record.task, waiting)[0]
            queued_as = f"{queue}:{waiting.run.id}"  # Run ids sort by age.
        if waiting.lacks and waiting.is_overdue:
            record.task.overdue_since = waiting.overdue_at
        elif waiting.lacks:
            times.append(waiting.overdue_at)
    wake_at = min((time for time in times if time is not None), default=None)
    needs_page = bool(waiting and waiting.lacks)
    return Place(wake_at, queued_as, needs_page, not record.task.enabled, trouble_at(record))
