"""Writing down how runs end, and what follows for the task and the user."""

import os

from catcron.protocol.browser import Notice
from catcron.protocol.errors import clip
from catcron.protocol.tasks import Outcome, Run, Status, Task
from catcron.store.tables import Store
from catcron.store.tasks import Record

FAILURES_BEFORE_PAUSE = 10
MAX_ERROR_CHARACTERS = 4000


def new_run(task: Task, now: int, slot: int | None) -> Run:
    # Ids that sort by age keep a batch of runs together in the index.
    return Run(f"{now:011x}{os.urandom(5).hex()}", task.id, "waiting", scheduled_at=slot)


class History:
    """Callers save the record, in the same transaction."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def pass_over(self, run: Run, status: Status, reason: str, now: int) -> None:
        """End a run that never started."""
        run.status, run.error, run.starttime, run.endtime = status, reason, now, now
        self._store.runs.save(run)

    def drop_waiting(self, record: Record, status: Status, reason: str, now: int) -> None:
        if waiting := record.ledger.waiting:
            self.pass_over(waiting.run, status, reason, now)
            record.ledger.waiting = None

    def conclude(self, record: Record, run: Run, outcome: Outcome, now: int) -> None:
        assert outcome.status != "notDelivered"
        task, ledger = record.task, record.ledger
        run.status, run.result = outcome.status, outcome.result
        run.error = outcome.error and clip(outcome.error, MAX_ERROR_CHARACTERS)
        run.endtime = max(now, run.starttime or now)
        self._store.runs.save(run)
        if outcome.status != "error":
            ledger.failures = 0
        if outcome.status == "skipped":
            return
        task.lastruntime, task.last_run_status = run.starttime, outcome.status
        task.last_run_error = run.error
        if outcome.watched is not None:
            self._store.tasks.set_watched_text(task.id, outcome.watched)
        if outcome.status == "error" and task.mode == "internal" and not outcome.excused:
            ledger.failures += 1
        if ledger.failures >= FAILURES_BEFORE_PAUSE and task.enabled:
            reason = f"Paused after {ledger.failures} failures in a row. The last: {run.error}"
            self.pause(record, reason, now)
            self._tell(task, run, reason)
        elif task.notify:
            self._tell(task, run, f"Failed: {run.error}" if run.error else run.result or "Done.")

    def pause(self, record: Record, reason: str, now: int) -> None:
        task = record.task
        task.enabled, task.nextruntime, task.paused_reason = False, None, reason
        task.updatetime = now
        self.drop_waiting(record, "skipped", reason, now)

    def _tell(self, task: Task, run: Run, message: str) -> None:
        self._store.notices.add(Notice(task.name, message, task.id, run.id))
