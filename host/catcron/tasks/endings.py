"""What follows when a stage answers: the run's end, its next stage, or another try."""

from msgspec.structs import replace

from catcron.protocol.reasons import Why
from catcron.protocol.tasks import Handover, Outcome, Run, Task
from catcron.store.tasks import Record, Waiting
from catcron.tasks.history import History, new_run
from catcron.tasks.planner import Planner
from catcron.tasks.scope import Scope
from catcron.tasks.stages import Answer, stages_left

# For a script that names its own time.
SHORTEST_WAIT_MS = 5000


class Endings:
    """Callers save the record, in the same transaction."""

    def __init__(self, planner: Planner, history: History) -> None:
        self._planner = planner
        self._history = history

    def record(self, record: Record, scope: Scope, answer: Answer, now: int, steady: float) -> None:
        task, request, run = record.task, replace(scope.request), scope.run
        is_other_watch = task.watch != scope.task.watch
        if answer.data is not None and not is_other_watch:
            data = scope.redacted(Outcome("success", data=answer.data)).data
            self._history.add_samples(task, data, request.finding and request.finding.data, now)
        if isinstance(answer, Handover):
            request.stages_done = [*request.stages_done, stages_left(scope.task, request)[0]]
            request.seconds_used = scope.task.timeout_seconds - (scope.deadline - steady)
            # The wait for the next stage begins now: time in this one is not lateness.
            request.finding, request.due_at = answer, now
            request.overdue_at, request.is_overdue = None, False
        if is_other_watch:
            request.forget_watch()
        if isinstance(answer, Outcome) and answer.status != "notDelivered":
            outcome = replace(answer)
            if is_other_watch:
                outcome.watched = outcome.retargeted = None
            elif request.finding and outcome.status == "success":
                _carry_over(request.finding, outcome)
            outcome = scope.redacted(outcome)
            self._conclude_try(record, request, outcome, now)
        elif request.by_hand or self._planner.is_active(task):
            run.status, record.ledger.waiting = "waiting", request
            # A run that has done its steps has begun, whatever it now waits for.
            run.starttime = run.starttime if "steps" in request.stages_done else None
        else:
            self._history.pass_over(run, "skipped", Why.taskPaused(), now)

    def _conclude_try(self, record: Record, request: Waiting, outcome: Outcome, now: int) -> None:
        task, run = record.task, request.run
        again_at = _next_try_at(task, run, outcome, now) if self._planner.is_active(task) else None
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


def _carry_over(finding: Handover, outcome: Outcome) -> None:
    outcome.watched, outcome.retargeted = finding.watched, finding.retargeted
    outcome.mended = finding.mended
    if outcome.data is None and finding.data is not None:
        # A run with data and no result would be told as JSON.
        outcome.data, outcome.result = finding.data, outcome.result or finding.result


def _next_try_at(task: Task, run: Run, outcome: Outcome, now: int) -> int | None:
    """None if this try is the last, as it is when the next slot would come first."""
    attempt = run.attempt or 1
    if outcome.status != "error" or outcome.cut_short or run.acted:
        return None
    if outcome.retry_at is not None:
        time = max(outcome.retry_at, now + SHORTEST_WAIT_MS)
    elif task.retry and attempt <= task.retry.times:
        time = now + int(task.retry.delay_seconds * 1000 * 2 ** (attempt - 1))
    else:
        return None
    return time if task.nextruntime is None or time < task.nextruntime else None
