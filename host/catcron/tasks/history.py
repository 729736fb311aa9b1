"""Writing down how runs end, and what follows for the task and the user."""

import os
from collections.abc import Callable
from typing import cast

from catcron.protocol.errors import clip
from catcron.protocol.reasons import Why, Words, clip_words, text_and_reason
from catcron.protocol.results import Number
from catcron.protocol.tasks import Outcome, Run, Status, Task
from catcron.store.series import SERIES_A_TASK, WATCHED
from catcron.store.tables import Store
from catcron.store.tasks import Record, Waiting
from catcron.tasks.announcements import Announcer

FAILURES_BEFORE_PAUSE = 10
MAX_ERROR_CHARACTERS = 4000
PLAIN_CHARACTERS = 300
# A number that its page writes in more than this is shown bare.
FIGURE_CHARACTERS = 20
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
        run.status, run.starttime, run.endtime, run.held_by = status, now, now, None
        run.error, run.reason = text_and_reason(reason)
        self._store.runs.save(run)
        self._store.results.add(run, is_news=False, is_unread=False)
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
        run.endtime, run.held_by = max(now, run.starttime or now), None
        run.plain = outcome.plain and clip(outcome.plain, PLAIN_CHARACTERS)
        self._store.runs.save(run)
        self._file_result(task, run, is_last_try and outcome != CANCELLED)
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

    def add_samples(self, task: Task, data: object, earlier: object, now: int) -> None:
        """Of the numbers at the top of a stage's data, those that no earlier stage has named."""
        known = _numbers_in(earlier)
        for name, number in list(_numbers_in(data).items())[:SERIES_A_TASK]:
            if name not in known:
                text = cast(dict[str, object], data).get("text")
                is_shown = name == WATCHED and task.watch and isinstance(text, str)
                shown = text if is_shown and len(str(text)) <= FIGURE_CHARACTERS else None
                self._store.series.add(task.id, name, [(now, number)], cast(str | None, shown))

    def _file_result(self, task: Task, run: Run, is_final: bool) -> None:
        if run.status != "success":
            is_error = run.status == "error"
            return self._store.results.add(run, is_error, is_unread=is_error and is_final)
        has_words = (run.result or "").strip() not in ("", str(Why.done()))
        has_change = bool(task.watch) and self._store.changes.has(run.id)
        is_news = not run.quiet and (has_words or has_change or run.data is not None)
        return self._store.results.add(run, is_news, is_news and task.notify_on != "error")

    def _count_success(self, record: Record, run: Run, outcome: Outcome) -> None:
        task = record.task
        record.ledger.failures = 0
        if task.paused_reason and not (record.ledger.superseded or task.needs_approval):
            task.paused_reason, task.paused_because = text_and_reason(Why.pausedButWorks())
            record.ledger.dismissed = True
        if task.last_run_status == "error":  # Its watch can be read again, and has not changed.
            task.last_run_status = task.last_run_error = task.last_run_reason = None
        if outcome.watched is not None:
            self._store.tasks.set_watched_text(task.id, outcome.watched)
            task.watch = outcome.retargeted or task.watch
        if outcome.mended is not None:
            self._store.learned.put(task.id, "mend", outcome.mended)
        self._announcer.succeeded(record, run)

    def _count_failure(self, record: Record, run: Run, outcome: Outcome, now: int) -> None:
        task, ledger = record.task, record.ledger
        ledger.dismissed = False
        # A model costs money, and a sign-in that keeps failing may lock the account.
        if (task.mode == "internal" or task.steps) and not outcome.excused:
            ledger.failures += 1
        if Why.pausedButWorks.matches(task.paused_because):
            task.paused_reason, task.paused_because = text_and_reason(Why.failed(run.why))
        if ledger.failures >= FAILURES_BEFORE_PAUSE and task.enabled:
            reason = Why.pausedAfterFailures(ledger.failures, run.why)
            self.pause(record, reason, now)
            self._announcer.paused(record, run, reason)
        else:
            self._announcer.failed(record, run)


def _numbers_in(data: object) -> dict[str, Number]:
    """One that no float can hold could not be drawn."""
    pairs = data.items() if isinstance(data, dict) else ()
    return {name: it for name, it in pairs if type(it) in (int, float) and abs(it) < 1e308}
