"""Turning slots into runs: one slot, one run; no overlap; nothing dropped, nothing replayed.

All that must survive a crash is in the store. A run is committed as `running` before anything
is told to run it, so a crash in between reports an interruption and never runs it twice.
"""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import filterfalse

import msgspec

from catcron.protocol.reasons import Why
from catcron.protocol.settings import Settings
from catcron.protocol.tasks import CRONTAB_KEY, Handover, Outcome, Run, Task
from catcron.redactor import Redactor
from catcron.store.tables import Store
from catcron.store.tasks import Record, Waiting
from catcron.tasks.active_runs import Active, ActiveRuns
from catcron.tasks.agenda import GRACE_MS, Agenda, expires_at
from catcron.tasks.announcements import Announcer
from catcron.tasks.clock import Clock
from catcron.tasks.endings import Endings
from catcron.tasks.history import CANCELLED, History, new_run
from catcron.tasks.last_stages import ListenerStage, NoticeStage
from catcron.tasks.listeners import Listeners, ListeningPage
from catcron.tasks.planner import Planner, planned_slot
from catcron.tasks.scope import Scope
from catcron.tasks.stages import Answer, Stage, StageName, Start, stages_left
from catcron.tasks.upkeep import Upkeep

# Runs that start or end together share a commit, up to this many, or for this long.
BATCH = 250
BATCH_SECONDS = 0.02
INTERRUPTED = Outcome("error", Why.interrupted(), excused=True, cut_short=True)


@dataclass
class Scheduler:
    store: Store
    clock: Clock
    # Those that need the engine.
    stages: dict[StageName, Stage]
    tool_servers: Listeners[ListeningPage]
    # Asks for a `tick` soon.
    wake: Callable[[], None]
    settings: Callable[[], Settings]
    has_browser: Callable[[], bool]
    redactor_of: Callable[[str | None], Redactor]
    # Gives the work that takes any stage's place while the run's redactor lacks a password.
    password_wait: Callable[[Scope], Start | None]

    def __post_init__(self) -> None:
        self.planner = Planner(self.store, self.clock)
        self.listeners = Listeners[ListeningPage]()
        self.history = History(self.store, Announcer(self.store, self.clock, self.settings))
        self.upkeep = Upkeep(self.store, self.clock, self.planner, self.history)
        self._endings = Endings(self.planner, self.history)
        self._agenda = Agenda(self.store.tasks)
        self.stages |= {"listener": ListenerStage(self.listeners), "notice": NoticeStage()}
        self._active = ActiveRuns()
        # Whether the last tick ran out of time with runs still to start.
        self._is_behind = False
        self._starting: list[tuple[Active, Start]] = []
        # Runs that keep a tab between two stages, by their task.
        self._handed_on: dict[str, Scope] = {}
        for run in self.store.runs.running():
            if record := self.store.tasks.get(run.task_id):
                left = Active(self._scope(record.task, Waiting(run)), "notice")
                self._active.end(self._active.hold(left), INTERRUPTED)

    @property
    def running(self) -> int:
        return len(self._active)

    def is_running(self, task_id: str) -> bool:
        return task_id in self._active

    def is_busy(self) -> bool:
        """Whether stopping now would cut a run short or strand a queued one."""
        return bool(self._active.under_way()) or any(map(self.store.tasks.first_in, self.stages))

    def tick(self) -> float | None:
        """Do all that is due. Returns the seconds until there is more, if any is planned."""
        self._end_timed_out_runs()
        for task_id in list(self._handed_on):
            record = self.store.tasks.get(task_id)
            waiting = record.ledger.waiting if record else None
            self._close_scope_unless_waiting(task_id, waiting.run if waiting else None)
        if not self._is_amid_burst():
            self.settle()
        now = self.clock.now()
        self.planner.follow_clock(now, self.upkeep.sweeps.begin)
        self.upkeep.sweeps.go_on()
        batch_end, self._is_behind = self.clock.steady() + BATCH_SECONDS, False
        with self._starting_runs():
            for record in self._in_need(now):
                if record:
                    self._advance(record, now)
                if self.clock.steady() > batch_end:
                    self._is_behind = True
                    break
        has_more = self._is_behind or self._active.has_ended_runs
        return 0 if has_more or self.upkeep.sweeps.may_be_pending else self._time_to_spare()

    def run_now(self, record: Record, given: str | None = None) -> Run:
        """The run that answers the request: a new one, or the waiting one that it joins."""
        if self.store.scripts.is_disabled(record.task.script_id):
            raise Why.taskScriptDisabled.error()
        now = self.clock.now()
        with self._starting_runs():
            self._expire(record, now)
            run = self._request_run(
                record, now, Waiting(new_run(record.task, now, None), by_hand=True, input=given)
            )
            self._try_to_start(record, now)
            self._save(record)
        return run

    def cancel(self, record: Record) -> bool:
        """End the task's open run, and say whether it had one."""
        if record.ledger.waiting:
            with self.store.transaction():
                self.history.withdraw_waiting(record, Why.cancelled(), self.clock.now())
                self._save(record)
            return True
        return self.abort(record.task.id, CANCELLED)

    def abort(self, task_id: str, outcome: Outcome) -> bool:
        """A run that is ended from outside is not tried again: it may have had its effect."""
        self.wake()
        return self._active.abort(task_id, msgspec.structs.replace(outcome, cut_short=True))

    def abort_script(self, script_id: str, outcome: Outcome) -> None:
        for active in self._active.under_way():
            if active.scope.task.script_id == script_id:
                self.abort(active.scope.task.id, outcome)

    def shut_down(self) -> None:
        for active in self._active.under_way():
            self.abort(active.scope.task.id, INTERRUPTED)
        while self._active.has_ended_runs:
            self.settle()

    def settle(self) -> None:
        """Record the runs that have ended, all in one commit."""
        if not self._active.has_ended_runs:
            return
        now, batch_end, recorded = self.clock.now(), self.clock.steady() + BATCH_SECONDS, []
        with self.store.transaction():
            for active, answer in self._active.ended(BATCH):
                # Read afresh: what was done to the task during the run stands.
                if record := self.store.tasks.get(active.scope.task.id):
                    self._endings.record(record, active.scope, answer, now, self.clock.steady())
                    self._save(record)
                recorded.append((active, answer))
                if self.clock.steady() > batch_end:
                    break
        for active, answer in recorded:
            self._release(active, goes_on=isinstance(answer, Handover))
        self.wake()

    def _is_amid_burst(self) -> bool:
        """Then starting runs comes before recording the ends of other tasks' runs."""
        if not self._active.has_ended_runs:
            return False
        due = self.store.tasks.due(self.clock.now(), BATCH)
        is_burst = len(due) >= (1 if self._is_behind else BATCH)
        return is_burst and not any(map(self._active.has_ended, due))

    def _in_need(self, now: int) -> Iterator[Record | None]:
        """Each task that may have something to do now, read only when its turn comes."""
        tasks = self.store.tasks
        for stage in self.stages:
            while self._has_room(stage) and (first := tasks.first_in(stage)):
                yield first
        while self.has_browser() and (first := tasks.first_in("browser")):
            yield first
        # One whose run has ended stays due until that is recorded, or its slot would be skipped.
        yield from map(tasks.get, filterfalse(self._active.has_ended, tasks.due(now, BATCH)))
        for pages in (self.listeners, self.tool_servers):
            yield from map(tasks.get_if_waiting, pages.take_worth_trying())

    def _advance(self, record: Record, now: int) -> None:
        if self.store.scripts.is_disabled(record.task.script_id):
            return self.upkeep.replan(record)  # The sweep of its script has yet to reach it.
        self._expire(record, now)
        self._claim_slot(record, now)
        self._try_to_start(record, now)
        return self._save(record)

    def _save(self, record: Record) -> None:
        if waiting := record.ledger.waiting:
            self.store.runs.save(waiting.run)
        self._agenda.save_progress(record)

    def _claim_slot(self, record: Record, now: int) -> None:
        """Deal with every slot up to now. However many were missed, they make one run."""
        task, slot, due_at = record.task, planned_slot(record), record.task.nextruntime
        if due_at is None or due_at > now:
            return
        if (waiting := record.ledger.waiting) and waiting.failure and not waiting.by_hand:
            self.history.give_up_waiting(record, "skipped", Why.gaveWay(), now)
        if not task.catch_up and now - due_at > GRACE_MS:
            self.history.pass_over(new_run(task, now, slot), "missed", Why.tooLate(), now)
            slot = due_at = self.planner.slot_after(record, now - GRACE_MS - 1)
        if slot is not None and slot <= now and task.enabled:
            self._request_slot(record, now, slot, due_at)
            self.planner.mark_served(record, slot)
        self.planner.plan(record, now)

    def _request_slot(self, record: Record, now: int, slot: int, due_at: int | None) -> None:
        run = new_run(record.task, now, slot)
        self._request_run(record, now, Waiting(run, slot, due_at=due_at, latest_due_at=due_at))

    def _request_run(self, record: Record, now: int, request: Waiting) -> Run:
        task, waiting = record.task, record.ledger.waiting
        if task.id in self._active:
            self.history.pass_over(request.run, "skipped", Why.previousRunGoing(), now)
            return request.run
        if waiting and waiting.input is not None and request.input not in (None, waiting.input):
            self.history.pass_over(request.run, "skipped", Why.otherInputWaiting(), now)
            return request.run
        waiting = record.ledger.waiting = waiting or request
        if request.by_hand:
            waiting.by_hand, waiting.not_before = True, None
            waiting.input = waiting.input if request.input is None else request.input
        else:
            waiting.latest_slot, waiting.latest_due_at = request.latest_slot, request.due_at
        self.listeners.forgive(task.id)
        return waiting.run

    def _expire(self, record: Record, now: int) -> None:
        waiting, expiry = record.ledger.waiting, expires_at(record)
        if waiting and expiry is not None and expiry <= now:
            self.history.give_up_waiting(record, "missed", Why.tooLate(), now)
            # A later slot that collapsed into the run may still be in time.
            slot, due_at = waiting.latest_slot, waiting.latest_due_at
            if slot and now - (due_at or slot) <= GRACE_MS:
                self._request_slot(record, now, slot, due_at)

    def _try_to_start(self, record: Record, now: int) -> None:
        task, waiting = record.task, record.ledger.waiting
        if waiting is None or (waiting.not_before or now) > now:
            return
        waiting.not_before = waiting.lacks = None
        if task.needs_approval:  # An assistant has changed it as a stage of this run ended.
            self.history.withdraw_waiting(record, Why.awaitsApproval(), now)
            return
        names = stages_left(task, waiting)
        for name in names:
            if reason := self.stages[name].refusal(task):
                self.history.refuse_waiting(record, reason, now)
                return
        if self._has_room(names[0]):
            self._enter(record, self._scope(task, waiting), names[0], now)

    def _has_room(self, stage: StageName) -> bool:
        return self._active.in_stage[stage] < self.stages[stage].capacity()

    def _scope(self, task: Task, waiting: Waiting) -> Scope:
        self._close_scope_unless_waiting(task.id, waiting.run)
        scope = self._handed_on.pop(task.id, None) or Scope(self.redactor_of, self.wake)
        return scope.begin_stage(task, waiting, self.clock.steady())

    def _enter(self, record: Record, scope: Scope, stage: StageName, now: int) -> None:
        admission = self.stages[stage].admit(scope)
        if isinstance(admission, str):
            scope.close()
            scope.request.lacks = admission
            self._note_if_overdue(record, scope.request, now)
            return
        admission = self.password_wait(scope) or admission
        scope.run.status, record.ledger.waiting = "running", None
        scope.run.starttime = scope.run.starttime or now
        if isinstance(admission, Outcome):
            scope.close()
            self._endings.record(record, scope, admission, now, self.clock.steady())
        else:
            self._starting.append((self._active.hold(Active(scope, stage)), admission))
            self.store.runs.save(scope.run)

    def _note_if_overdue(self, record: Record, waiting: Waiting, now: int) -> None:
        if waiting.is_overdue:
            return
        # The sooner of the two, in case the setting was lowered or the clock set back.
        limit = now + self.settings().overdue_seconds * 1000
        waiting.overdue_at = min(waiting.overdue_at or limit, limit)
        if waiting.overdue_at <= now:
            self.history.mark_overdue(record, waiting)

    @contextmanager
    def _starting_runs(self) -> Iterator[None]:
        """A transaction whose runs are launched only if it commits."""
        starting = self._starting = []
        try:
            with self.store.transaction():
                yield
        except BaseException:
            for active, _ in starting:
                self._release(active)
            self.listeners.try_all_again()
            self.tool_servers.try_all_again()
            raise
        for active, start in starting:
            active.stop = start(functools.partial(self._finish, active))

    def _finish(self, active: Active, answer: Answer) -> None:
        if self._active.end(active, answer):
            self.wake()

    def _release(self, active: Active, goes_on: bool = False) -> None:
        self._active.release(active)
        if goes_on and active.scope.has_tab:
            self._handed_on[active.scope.task.id] = active.scope
        else:
            active.scope.close()

    def _close_scope_unless_waiting(self, task_id: str, run: Run | None) -> None:
        """`run` is the task's waiting run. The one that kept the tab may have been withdrawn."""
        if (scope := self._handed_on.get(task_id)) and not (run and run.id == scope.run.id):
            self._handed_on.pop(task_id).close()

    def _end_timed_out_runs(self) -> None:
        steady = self.clock.steady()
        for active in self._active.under_way():
            if (scope := active.scope).deadline <= steady:
                why = Why.listenerTimedOut if scope.task.key == CRONTAB_KEY else Why.timedOut
                self._active.abort(scope.task.id, Outcome("error", why(scope.task.timeout_seconds)))

    def _time_to_spare(self) -> float | None:
        steady = self.clock.steady()
        waits = [active.scope.deadline - steady for active in self._active.under_way()]
        if (wake_at := self.store.tasks.next_wake()) is not None:
            waits.append((wake_at - self.clock.now()) / 1000)
        return min(waits, default=None)
