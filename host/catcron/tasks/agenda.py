"""When a task next needs the scheduler, and its place in the queue. Tasks are saved from here."""

from catcron.store.tasks import Place, Record, TaskTable

GRACE_MS = 60_000


def expires_at(record: Record) -> int | None:
    """When the waiting run becomes too late to start, if it ever does."""
    waiting = record.ledger.waiting
    if not waiting or waiting.by_hand or record.task.catch_up or not waiting.run.scheduled_at:
        return None
    return waiting.run.scheduled_at + GRACE_MS + 1


class Agenda:
    def __init__(self, tasks: TaskTable) -> None:
        self._tasks = tasks

    def save(self, record: Record) -> None:
        """Store a new task, or one whose options may have changed."""
        self._tasks.save(record, _place(record))

    def save_progress(self, record: Record) -> None:
        self._tasks.save_progress(record, _place(record))


def _place(record: Record) -> Place:
    task, waiting = record.task, record.ledger.waiting
    times = [time for time in (task.nextruntime, expires_at(record)) if time is not None]
    # Run ids sort by age, so the longest wait comes first.
    queued_as = waiting.run.id if waiting and task.mode == "internal" else None
    return Place(min(times, default=None), queued_as)
