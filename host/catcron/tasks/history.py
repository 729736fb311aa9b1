"""Writing down how runs end, and what follows for the task and the user."""

import os
from collections.abc import Callable
from typing import cast

from catcron.protocol.reasons import Why, Words, clip_words, text_and_reason
from catcron.protocol.tasks import Outcome, Run, Status, Task
from catcron.store.tables import Store
from catcron.store.tasks import Record, Waiting
from catcron.tasks.announcements import Announcer

FAILURES_BEFORE_PAUSE = 10
MAX_ERROR_CHARACTERS = 4000
CANCELLED = Outcome("error", Why.cancelled(), excused=True, cut_short=True)


def has_failed(task: Task) -> bool:
    """A cancel is the user's own doing, and no failure."""
    return task.last_run_status == "error" and not Why.cancelled.matches(task.last_run_reason)


def new_run(task: Task, now: int, slot: int | None) -> Run:
    # Ids that sort by age keep a batch of runs together in the index.
    return Run(f"{now:011x}{os.urandom(5).hex()}", task.id, "waiting", scheduled_at=slot)


class History:
    """Callers save the record, in the same transaction."""

    def __init__(self, store: Store, announcer: Announcer) -> None:
        self._store = store
        self._announcer = announcer
        # It gets a task's id when a run of it ends or is removed, perhaps before the commit.
        self.on_run_end: Callable[[str], None] = lambda task_id: None

    def pass_over(self, run: Run, status: Status, reason: Words, now: int) -> None:
        """End a run that never started."""
        run.status, run.starttime, run.endtime = status, now, now
        run.error, run.reason = text_and_reason(reason)
        self._store.runs.save(run)
        self.on_run_end(run.task_id)

    def withdraw_waiting(self, record: Record, reason: Words, now: int) -> None:
        """For the user, who needs no word of it."""
        if waiting := record.ledger.waiting:
            self.pass_over(waiting.run, "skipped", reason, now)
            record.ledger.waiting = None

    def give_up_waiting(self, record: Record, status: Status, reason: Words, now: int) -> None:
        if waiting := record.ledger.waiting:
            self.pass_over(waiting.run, status, reason, now)
            record.ledger.waiting = None
            self.count_earlier_try(record, waiting, now)

    def count_earlier_try(self, record: Record, unrun: Waiting, now: int) -> None:
        """If this was another try, the one before it turns out to have been the last."""
        if unrun.failure and (failed := self._store.runs.newest_completed(record.task.id, 1)):
            self._count_failure(record, failed[0], unrun.failure, now)

    def refuse_waiting(self, record: Record, reason: Words, now: int) -> None:
        """A budget is spent."""
        if waiting := record.ledger.waiting:
            self.give_up_waiting(record, "skipped", reason, now)
            self._announcer.over_budget(record.task, waiting.run, reason)

    def mark_overdue(self, record: Record, waiting: Waiting) -> None:
        waiting.is_overdue, record.ledger.dismissed = True, False
        self._announcer.overdue(record)

    def conclude(
        self, record: Record, run: Run, outcome: Outcome, now: int, is_last_try: bool = True
    ) -> None:
        assert outcome.status != "notDelivered"
        task = record.task
        run.status = "skipped" if outcome.status == "unchanged" else cast(Status, outcome.status)
        run.result, run.data, run.quiet = outcome.result, outcome.data, outcome.quiet
        error = outcome.error and clip_words(outcome.error, MAX_ERROR_CHARACTERS)
        run.error, run.reason = text_and_reason(error)
        run.endtime = max(now, run.starttime or now)
        self._store.runs.save(run)
        self.on_run_end(task.id)
        if run.status == "success" or run.status == "error":
            self._store.runs.mark_unheard(run.id, True)
            # A run that was stopped from outside must not hide why the task is failing.
            if not (outcome.excused and outcome.cut_short and has_failed(task)):
                task.last_run_error, task.last_run_reason = run.error, run.reason
            task.lastruntime, task.last_run_status = run.starttime, run.status
        if outcome.status in ("success", "unchanged"):
            self._count_success(record, run, outcome)
        elif outcome.status == "error" and is_last_try and outcome != CANCELLED:
            self._count_failure(record, run, outcome, now)

    def pause(self, record: Record, reason: Words, now: int) -> None:
        task = record.task
        task.enabled, task.nextruntime = False, None
        task.paused_reason, task.paused_because = text_and_reason(reason)
        task.updatetime, record.ledger.dismissed = now, False
        self.withdraw_waiting(record, reason, now)

    def _count_success(self, record: Record, run: Run, outcome: Outcome) -> None:
        task = record.task
        record.ledger.failures = 0
        if task.last_run_status == "error":  # Its watch can be read again, and has not changed.
            task.last_run_status = task.last_run_error = task.last_run_reason = None
        if outcome.watched is not None:
            self._store.tasks.set_watched_text(task.id, outcome.watched)
            task.watch = outcome.retargeted or task.watch
        self._announcer.succeeded(record, run)

    def _count_failure(self, record: Record, run: Run, outcome: Outcome, now: int) -> None:
        task, ledger = record.task, record.ledger
        ledger.dismissed = False
        # A model costs money, and a sign-in that keeps failing may lock the account.
        if (task.mode == "internal" or task.steps) and not outcome.excused:
            ledger.failures += 1
        if ledger.failures >= FAILURES_BEFORE_PAUSE and task.enabled:
            reason = Why.pausedAfterFailures(ledger.failures, run.why)
            self.pause(record, reason, now)
            self._announcer.paused(record, run, reason)
        else:
            self._announcer.failed(record, run)
