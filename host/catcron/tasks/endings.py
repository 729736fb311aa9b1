"""What follows when a step of a run ends: its last word, its next step, or another try."""

import msgspec

from catcron.protocol.tasks import Outcome
from catcron.store.tasks import Record, Waiting
from catcron.tasks.active_runs import Active
from catcron.tasks.history import History, new_run
from catcron.tasks.planner import Planner
from catcron.tasks.retries import next_try_at


class Endings:
    """Callers save the record, in the same transaction."""

    def __init__(self, planner: Planner, history: History) -> None:
        self._planner = planner
        self._history = history

    def record(self, record: Record, active: Active, outcome: Outcome, now: int) -> None:
        task, request, run = record.task, active.request, active.request.run
        finding = outcome if active.lane == "watch" else request.finding
        if task.watch != active.task.watch:
            finding = None  # It is of a page that the task no longer watches.
        if outcome.status in ("success", "unchanged"):
            outcome = msgspec.structs.replace(outcome, watched=finding.watched if finding else None)
        if outcome.status not in ("notDelivered", "changed"):
            self._conclude_try(record, request, outcome, now)
        elif finding and task.mode == "notice":
            self.give_notice(record, msgspec.structs.replace(request, finding=finding), now)
        elif request.by_hand or self._planner.is_active(task):
            run.status, run.starttime = "waiting", None
            # The time that its watch took is not lateness.
            due_at = now if outcome.status == "changed" else request.due_at
            record.ledger.waiting = msgspec.structs.replace(request, finding=finding, due_at=due_at)
        else:
            self._history.pass_over(run, "skipped", "the task was paused", now)

    def give_notice(self, record: Record, request: Waiting, now: int) -> None:
        """The whole of a run in notice mode: it tells of its watch's finding, or reminds."""
        task = record.task
        if request.finding:
            outcome = msgspec.structs.replace(request.finding, status="success")
        else:
            reminder = task.prompt if task.prompt and task.prompt.strip() else task.name
            outcome = Outcome(
                "success", result="\n\n".join(filter(None, [reminder, request.input]))
            )
        self._history.conclude(record, request.run, outcome, now)

    def _conclude_try(self, record: Record, request: Waiting, outcome: Outcome, now: int) -> None:
        task, run = record.task, request.run
        again_at = next_try_at(task, run, outcome, now) if self._planner.is_active(task) else None
        self._history.conclude(record, run, outcome, now, is_last_try=again_at is None)
        if outcome.status == "skipped":
            self._history.count_earlier_try(record, request, now)
        if again_at is not None:
            another = new_run(task, now, run.scheduled_at)
            another.attempt = (run.attempt or 1) + 1
            failure = Outcome("error", excused=outcome.excused)
            record.ledger.waiting = Waiting(
                another, due_at=again_at, not_before=again_at, failure=failure, input=request.input
            )
