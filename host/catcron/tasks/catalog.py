"""Creating, changing and removing tasks, and who may see which."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import msgspec

from catcron.protocol.browser import Notice
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.tasks import Options, Outcome, Task
from catcron.store.tables import Store
from catcron.store.tasks import Ledger, Record
from catcron.tasks.agenda import Agenda
from catcron.tasks.clock import Clock
from catcron.tasks.options import fingerprint, read_options
from catcron.tasks.scheduler import Scheduler
from catcron.tasks.schedules import read_schedule

MAX_TASKS_A_SCRIPT = 10_000
SUPERSEDED = "Paused because a newer version of the script made another task of this name."

# Refuses a model or skill that the options name, unless the task already had it.
NameCheck = Callable[[Options, Task | None], None]


class Caller(NamedTuple):
    """A script, or with no id the machine's user."""

    script_id: str | None = None
    # Of the script as it is installed now.
    revision: str | None = None
    # The page still runs a version that has been replaced.
    is_outdated: bool = False


USER = Caller()


class Catalog:
    def __init__(self, store: Store, clock: Clock, scheduler: Scheduler, check: NameCheck) -> None:
        self._store = store
        self._agenda = Agenda(store.tasks)
        self._clock = clock
        self._scheduler = scheduler
        self._check_names = check

    def find(self, caller: Caller, task_id: str) -> Record | None:
        """To a script, another's task does not exist."""
        record = self._store.tasks.get(task_id)
        return record if record and caller.script_id in (None, record.task.script_id) else None

    def require(self, caller: Caller, task_id: str) -> Record:
        if record := self.find(caller, task_id):
            return record
        raise CatcronError("notFound", f"id: there is no task “{clip(task_id)}”")

    def resolve(self, reference: str) -> Task:
        """The one task that a person means by an id, the start of one, or a name."""
        exact, shown = self._store.tasks.get(reference), clip(reference)
        records = [exact] if exact else self._store.tasks.called(reference)
        if not records:
            raise CatcronError("notFound", f"no task has the name or id “{shown}”")
        if len(records) > 1:
            ids = ", ".join(record.task.id for record in records)
            raise CatcronError("conflict", f"“{shown}” could be any of these tasks: {ids}")
        return records[0].task

    def create(self, caller: Caller, given: Mapping[str, Any]) -> Task:
        """Safe to call on every page load: the same call gives the same task."""
        options = read_options(given, self._clock)
        digest = fingerprint(options)
        tasks = self._store.tasks
        with self._store.transaction():
            if options.key is None:
                record = tasks.with_fingerprint(caller.script_id, digest)
            else:
                record = tasks.with_key(caller.script_id, options.key)
            if record is None:
                record = self._add(caller, options, digest)
            elif caller.is_outdated:
                pass  # An outdated page must not undo what the new version asked for.
            elif record.ledger.fingerprint != digest:
                self._replace_by_key(record, options, digest, "enabled" in given)
            elif record.ledger.superseded or record.ledger.asked_by != caller.revision:
                self._ask_again(record, caller)
        return record.task

    def update(self, caller: Caller, task_id: str, changes: Mapping[str, Any]) -> Task:
        record = self.require(caller, task_id)
        options = read_options(changes, self._clock, record.task)
        self._check_names(options, record.task)
        holder = options.key and self._store.tasks.with_key(record.task.script_id, options.key)
        if holder and holder.task.id != task_id:
            raise CatcronError("conflict", f"key: task {holder.task.id} already has this key")
        with self._store.transaction():
            self._apply(record, options)
        return record.task

    def remove(self, caller: Caller, task_id: str) -> bool:
        if self.find(caller, task_id) is None:
            return False
        with self._store.transaction():
            self._store.tasks.remove(task_id)
        self.forget([task_id])
        return True

    def forget(self, removed_ids: Iterable[str]) -> None:
        """Stop the runs and listeners of tasks whose removal has been committed."""
        for task_id in removed_ids:
            self._scheduler.abort(task_id, Outcome("error", "the task was removed"))
            self._scheduler.listeners.remove_task(task_id)

    def replan(self, record: Record) -> None:
        """Start the task's schedule afresh, as after it or its script is switched on or off."""
        now = self._clock.now()
        self._scheduler.planner.plan(record, now)
        waiting = record.ledger.waiting
        survives = waiting and waiting.by_hand
        if self._store.scripts.is_disabled(record.task.script_id):
            self._scheduler.history.drop_waiting(record, "skipped", "the script was disabled", now)
        elif not record.task.enabled and not survives:
            self._scheduler.history.drop_waiting(record, "skipped", "the task was paused", now)
        self._agenda.save(record)

    def _add(self, caller: Caller, options: Options, digest: str) -> Record:
        self._check_names(options, None)
        if caller.script_id and self._store.tasks.count(caller.script_id) >= MAX_TASKS_A_SCRIPT:
            raise CatcronError("limitExceeded", f"a script may have {MAX_TASKS_A_SCRIPT:,} tasks")
        now = self._clock.now()
        task = Task(
            **msgspec.structs.asdict(options),
            id=os.urandom(8).hex(),
            script_id=caller.script_id,
            createtime=now,
            updatetime=now,
        )
        asked_by = None if caller.is_outdated else caller.revision
        record = Record(task, Ledger(digest, asked_by, options.enabled))
        self.replan(record)
        self._pause_leftovers(task, caller)
        return self.require(caller, task.id) if caller.is_outdated else record

    def _replace_by_key(self, record: Record, options: Options, digest: str, said: bool) -> None:
        """`said` is whether the call spoke of `enabled`. If not, a pause by the user stays."""
        self._check_names(options, record.task)
        task, ledger = record.task, record.ledger
        paused_by_user = ledger.asked_enabled and not task.enabled and not task.paused_reason
        ledger.fingerprint, ledger.asked_enabled = digest, options.enabled
        if paused_by_user and not said:
            options.enabled = False
        self._apply(record, options)

    def _ask_again(self, record: Record, caller: Caller) -> None:
        """A new version of the script wants this task too, so it is not a leftover."""
        record.ledger.asked_by = caller.revision
        if record.ledger.superseded:
            self._apply(record, read_options({"enabled": True}, self._clock, record.task))
            self._pause_leftovers(record.task, caller)
        else:
            self._agenda.save(record)

    def _pause_leftovers(self, task: Task, caller: Caller) -> None:
        """Once the installed version has a task of this name, those of other versions give way."""
        tasks = self._store.tasks
        if task.key is not None or caller.revision is None:
            return
        if caller.is_outdated and not tasks.has_namesake(task, caller.revision):
            return
        leftovers = tasks.left_by_others(task, caller.revision)
        for record in leftovers:
            record.ledger.superseded = True
            self._scheduler.history.pause(record, SUPERSEDED, self._clock.now())
            self._agenda.save_progress(record)
        if leftovers:
            message = "The script changed this task, so its earlier version was paused."
            self._store.notices.add(Notice(task.name, message, leftovers[0].task.id))

    def _apply(self, record: Record, options: Options) -> None:
        before = record.task
        task = record.task = msgspec.structs.replace(
            before, **msgspec.structs.asdict(options), updatetime=self._clock.now()
        )
        if task.enabled and not before.enabled:
            task.paused_reason, record.ledger.failures, record.ledger.superseded = None, 0, False
        if task.watch != before.watch:
            self._store.tasks.set_watched_text(task.id, None)
        if task.mode != before.mode:
            self._scheduler.listeners.try_again(task.id)
        if _timing(task) == _timing(before):
            self._agenda.save(record)  # A slot that is due stays due.
        else:
            self.replan(record)


def _timing(task: Task) -> object:
    return read_schedule(task.crontab), task.timezone, task.enabled
