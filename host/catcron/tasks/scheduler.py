"""Turning slots into runs: one slot, one run; no overlap; nothing dropped, nothing replayed.

All that must survive a crash is in the store. A run is committed as `running` before anything
is told to run it, so a crash in between reports an interruption and never runs it twice.
"""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

from catcron.protocol.errors import CatcronError
from catcron.protocol.tasks import Outcome, Run, Task, Trigger, Usage
from catcron.store.tables import Store
from catcron.store.tasks import Record, Waiting
from catcron.tasks.agenda import GRACE_MS, Agenda, expires_at
from catcron.tasks.clock import Clock
from catcron.tasks.history import History, new_run
from catcron.tasks.listeners import Finish, Listeners, Page, Stop
from catcron.tasks.planner import Planner

# Slots that are due together share a commit, up to this many.
BATCH = 250
INTERRUPTED = Outcome("error", "interrupted: the engine stopped during the run", excused=True)
TOO_LATE = "the slot was over 60 s late, and catchUp is off"


class Agent(Protocol):
    """Whatever performs internal runs."""

    def capacity(self) -> int: ...

    def refusal(self, task: Task) -> str | None:
        """Why the task may not run now, if it may not."""

    def start(self, task: Task, run: Run, finish: Finish) -> Stop: ...


@dataclass(eq=False, slots=True)
class Active:
    task: Task
    run: Run
    by_hand: bool
    page: Page | None
    deadline: float
    stop: Stop = lambda: None


class Scheduler:
    def __init__(self, store: Store, clock: Clock, agent: Agent, wake: Callable[[], None]) -> None:
        """`wake` asks for a `tick` soon."""
        self.planner = Planner(store, clock)
        self.listeners = Listeners()
        self.history = History(store)
        self._store = store
        self._agenda = Agenda(store.tasks)
        self._clock = clock
        self._agent = agent
        self._wake = wake
        self._active: dict[str, Active] = {}
        self._internal_count = 0
        self._starting: list[Active] = []
        # Kept until they are on disk, so that a full disk delays an outcome and does not lose it.
        self._ended: dict[Active, Outcome] = {}
        for run in store.runs.running():
            if record := store.tasks.get(run.task_id):
                self._ended[self._hold(record.task, run, False, None)] = INTERRUPTED

    @property
    def running(self) -> int:
        return len(self._active)

    def is_busy(self) -> bool:
        """Whether stopping now would cut a run short or strand a queued one."""
        under_way = len(self._active) > len(self._ended)
        return under_way or bool(self._store.tasks.queued(1))

    def tick(self) -> float | None:
        """Do all that is due. Returns the seconds until there is more, if any is planned."""
        self._end_overdue_runs()
        self.settle()
        now = self._clock.now()
        self.planner.follow_clock(now)
        with self._starting_runs():
            self._start_queued(now)
            for record in self._store.tasks.due(now, BATCH):
                self._expire(record, now)
                self._claim_slot(record, now)
                self._agenda.save_progress(record)
            self._offer_waiting(now)
        self.listeners.all_were_tried()
        return self._time_to_spare()

    def run_now(self, record: Record) -> None:
        if self._store.scripts.is_disabled(record.task.script_id):
            raise CatcronError("conflict", "the task's script is disabled")
        now = self._clock.now()
        with self._starting_runs():
            self._expire(record, now)
            self._request_run(record, now, slot=None)
            self._agenda.save_progress(record)

    def cancel(self, record: Record) -> bool:
        """End the task's open run, and say whether it had one."""
        if record.ledger.waiting:
            with self._store.transaction():
                self.history.drop_waiting(record, "skipped", "cancelled", self._clock.now())
                self._agenda.save_progress(record)
            return True
        return self.abort(record.task.id, Outcome("error", "cancelled", excused=True))

    def abort(self, task_id: str, outcome: Outcome) -> bool:
        active = self._active.get(task_id)
        if active is None or active in self._ended:
            return False
        self._finish(active, outcome)
        active.stop()
        return True

    def shut_down(self) -> None:
        for task_id in list(self._active):
            self.abort(task_id, INTERRUPTED)
        self.settle()

    def settle(self) -> None:
        """Record the runs that have ended, all in one commit."""
        if not self._ended:
            return
        now = self._clock.now()
        with self._store.transaction():
            for active, outcome in self._ended.items():
                # Read afresh: what was done to the task during the run stands.
                if record := self._store.tasks.get(active.task.id):
                    self._record_end(record, active, outcome, now)
                    self._agenda.save_progress(record)
        for active, outcome in self._ended.items():
            self._release(active)
            if active.page and outcome.status == "notDelivered":
                self.listeners.decline(active.task.id, active.page)
        self._ended.clear()
        self._wake()

    def _claim_slot(self, record: Record, now: int) -> None:
        """Deal with every slot up to now. However many were missed, they make one run."""
        task, slot = record.task, record.task.nextruntime
        if slot is None or slot > now:
            return
        if not task.catch_up and now - slot > GRACE_MS:
            self.history.pass_over(new_run(task, now, slot), "missed", TOO_LATE, now)
            slot = self.planner.slot_after(task, now - GRACE_MS - 1)
        if slot is not None and slot <= now:
            self._request_run(record, now, slot)
        record.ledger.served_until = now
        self.planner.plan(record, now)

    def _request_run(self, record: Record, now: int, slot: int | None) -> None:
        task, ledger = record.task, record.ledger
        if task.id in self._active:
            reason = "the previous run was still going"
            self.history.pass_over(new_run(task, now, slot), "skipped", reason, now)
            return
        waiting = ledger.waiting = ledger.waiting or Waiting(new_run(task, now, slot))
        waiting.latest_slot = slot or waiting.latest_slot
        waiting.by_hand |= slot is None
        self.listeners.forgive(task.id)
        self._try_to_start(record, now)
        if ledger.waiting:
            self._store.runs.save(waiting.run)

    def _expire(self, record: Record, now: int) -> None:
        waiting, expiry = record.ledger.waiting, expires_at(record)
        if waiting and expiry is not None and expiry <= now:
            self.history.drop_waiting(record, "missed", TOO_LATE, now)
            # A later slot that collapsed into the run may still be in time.
            if waiting.latest_slot and now - waiting.latest_slot <= GRACE_MS:
                self._request_run(record, now, waiting.latest_slot)

    def _start_queued(self, now: int) -> None:
        while self._has_room() and (queued := self._store.tasks.queued(1)):
            self._resume(queued[0], now)

    def _offer_waiting(self, now: int) -> None:
        for task_id in self.listeners.worth_trying():
            record = self.listeners.choose(task_id) and self._store.tasks.get(task_id)
            if record and record.ledger.waiting:
                self._resume(record, now)

    def _resume(self, record: Record, now: int) -> None:
        self._expire(record, now)
        self._try_to_start(record, now)
        self._agenda.save_progress(record)

    def _try_to_start(self, record: Record, now: int) -> None:
        task, waiting, page = record.task, record.ledger.waiting, None
        if waiting is None:
            return
        run = waiting.run
        if task.mode == "event":
            if (page := self.listeners.choose(task.id)) is None:
                return
        elif reason := self._agent.refusal(task):
            self.history.drop_waiting(record, "skipped", reason, now)
            return
        elif self._has_room():
            run.conversation_id = task.conversation_id = task.conversation_id or f"c{run.id}"
            run.usage = Usage()
        else:
            return
        run.status, run.starttime, record.ledger.waiting = "running", now, None
        self._store.runs.save(run)
        self._starting.append(self._hold(task, run, waiting.by_hand, page))

    def _has_room(self) -> bool:
        return self._internal_count < self._agent.capacity()

    @contextmanager
    def _starting_runs(self) -> Iterator[None]:
        """A transaction whose runs are launched only if it commits."""
        starting = self._starting = []
        try:
            with self._store.transaction():
                yield
        except BaseException:
            for active in starting:
                self._release(active)
            raise
        for active in starting:
            self._launch(active)

    def _launch(self, active: Active) -> None:
        task, run, finish = active.task, active.run, functools.partial(self._finish, active)
        if active.page is None:
            active.stop = self._agent.start(task, run, finish)
            return
        trigger = Trigger(task.id, task.name, task.crontab, run.starttime or 0, run.scheduled_at)
        active.stop = active.page.deliver(self.listeners.ids(task.id, active.page), trigger, finish)

    def _finish(self, active: Active, outcome: Outcome) -> None:
        if self._active.get(active.task.id) is active:
            self._ended.setdefault(active, outcome)
            self._wake()

    def _record_end(self, record: Record, active: Active, outcome: Outcome, now: int) -> None:
        run = active.run
        if outcome.status != "notDelivered":
            if record.task.watch != active.task.watch:
                outcome.watched = None
            self.history.conclude(record, run, outcome, now)
        elif active.by_hand or self.planner.is_active(record.task):
            run.status, run.starttime = "waiting", None
            record.ledger.waiting = Waiting(run, run.scheduled_at, active.by_hand)
            self._store.runs.save(run)
        else:
            self.history.pass_over(run, "skipped", "the task was paused", now)

    def _end_overdue_runs(self) -> None:
        steady = self._clock.steady()
        for task in [active.task for active in self._active.values() if active.deadline <= steady]:
            reason = f"timed out after {task.timeout_seconds:g} s (timeoutSeconds)"
            self.abort(task.id, Outcome("error", reason))

    def _hold(self, task: Task, run: Run, by_hand: bool, page: Page | None) -> Active:
        deadline = self._clock.steady() + task.timeout_seconds
        active = self._active[task.id] = Active(task, run, by_hand, page, deadline)
        if page:
            self.listeners.occupy(page, task.id)
        else:
            self._internal_count += 1
        return active

    def _release(self, active: Active) -> None:
        del self._active[active.task.id]
        if active.page:
            self.listeners.release(active.page)
        else:
            self._internal_count -= 1

    def _time_to_spare(self) -> float | None:
        steady = self._clock.steady()
        waits = [active.deadline - steady for active in self._active.values()]
        if (wake_at := self._store.tasks.next_wake()) is not None:
            waits.append((wake_at - self._clock.now()) / 1000)
        return min(waits, default=None)
