"""Creating, changing and removing tasks."""

import os
from collections.abc import Collection, Mapping
from typing import Any

import msgspec

from catcron.protocol.browser.scripts import Notice
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.jobs.watch import for_another_part
from catcron.protocol.reasons import Why
from catcron.protocol.scripts import Script
from catcron.protocol.tasks import CRONTAB_KEY, Options, Run, Task
from catcron.protocol.watch import Watch
from catcron.store.tables import Store
from catcron.store.tasks import Ledger, Record, TaskName
from catcron.tasks import approvals
from catcron.tasks.agenda import Agenda
from catcron.tasks.callers import Caller
from catcron.tasks.clock import Clock
from catcron.tasks.manual_runs import ManualRuns
from catcron.tasks.options import edits
from catcron.tasks.options.names import following_name
from catcron.tasks.options.rules import OptionRules, fingerprint, read_options
from catcron.tasks.options.steps import what_is_watched
from catcron.tasks.removal import Removal
from catcron.tasks.scheduler import Scheduler
from catcron.tasks.schedules import read_schedule

MAX_TASKS_A_SCRIPT = 10_000
# A task that is replaced sooner than this, and has no runs, was a draft.
DRAFT_MS = 24 * 3600 * 1000


class Catalog:
    def __init__(
        self, store: Store, clock: Clock, scheduler: Scheduler, rules: OptionRules
    ) -> None:
        self.removal = Removal(store, clock, scheduler)
        self._store = store
        self._agenda = Agenda(store.tasks)
        self._clock = clock
        self._scheduler = scheduler
        self._upkeep = scheduler.upkeep
        self._rules = rules
        self._manual_runs = ManualRuns(clock)

    def find(self, caller: Caller, task_id: str) -> Record | None:
        """To a caller that may not see it, a task does not exist."""
        record = self._store.tasks.get(task_id)
        return record if record and caller.sees(record.task) else None

    def require(self, caller: Caller, task_id: str) -> Record:
        if record := self.find(caller, task_id):
            return record
        is_name = caller.kind == "user" and self._store.tasks.called(task_id)
        raise (Why.noTaskButName if is_name else Why.noTask).error(task_id, at="id")

    def find_to_change(self, caller: Caller, task_id: str) -> Record | None:
        record = self.find(caller, task_id)
        if record and not caller.may_change(record.task):
            raise Why.onlyShared.error(at="id")
        return record

    def resolve(self, reference: str) -> Task:
        """The one task that a person means by an id, the start of one, or a name."""
        exact, shown = self._store.tasks.get(reference), clip(reference)
        records = [exact] if exact else self._store.tasks.called(reference)
        if not records:
            raise CatcronError("notFound", f"no task has the name or id “{shown}”")
        records = [record for record in records if not record.ledger.superseded] or records
        if len(records) > 1:
            ids = ", ".join(record.task.id for record in records)
            raise CatcronError("conflict", f"“{shown}” could be any of these tasks: {ids}")
        return records[0].task

    def create(self, caller: Caller, given: Mapping[str, Any]) -> Task:
        """Safe to call on every page load: the same call gives the same task."""
        options = read_options(given)
        digest = fingerprint(options)
        approvals.check_options(caller, options, None)
        with self._store.transaction():
            record = self._asked_before(caller, options, digest)
            if record is None:
                record = self._add(caller, options, digest, given)
            elif caller.is_outdated:
                pass  # An outdated page must not undo what the new version asked for.
            elif record.ledger.fingerprint != digest:
                self._replace_by_key(caller, record, options, digest, given)
            elif caller.kind == "script":
                self._ask_again(caller, record, options, given)
        return record.task

    def update(self, caller: Caller, task_id: str, changes: Mapping[str, Any]) -> Task:
        record = self.find_to_change(caller, task_id) or self.require(caller, task_id)
        options = read_options(changes, record.task)
        approvals.check_options(caller, options, record.task)
        if caller.kind == "script":
            changes = edits.changed_by_script(record, changes, options)
            options = read_options(changes, record.task)
        self._rules.check_change(options, record.task)
        if record.task.script_id is None and "name" not in changes:
            options.name = following_name(record.task, options)
        holder = options.key and self._store.tasks.with_key(record.task.keeper, options.key)
        if holder and holder.task.id != task_id:
            raise CatcronError("conflict", f"key: task {holder.task.id} already has this key")
        if record.task.script_id:
            edits.note_update(record, options, by_user=caller.kind == "user")
        with self._store.transaction():
            self._apply(caller, record, options)
        return record.task

    def run_now(self, caller: Caller, task_id: str, given: str | None = None) -> Run:
        record = self.require(caller, task_id)
        approvals.check_run(caller, record.task, given)
        if caller.keeper and record.task.mode == "internal":
            self._manual_runs.admit(caller.keeper)
        return self._scheduler.run_now(record, given)

    def repoint_watch(self, caller: Caller, task_id: str, watch: Watch) -> Task:
        """The same thing in a new place, so what changed meanwhile is still to be told."""
        baseline = for_another_part(self._store.tasks.watched_text(task_id))
        with self._store.transaction():
            task = self.update(caller, task_id, {"watch": msgspec.to_builtins(watch)})
            self._store.tasks.set_watched_text(task_id, baseline)
        return task

    def dismiss(self, caller: Caller, task_id: str) -> None:
        """The user has seen its trouble, so it needs no attention until there is more."""
        record = self.require(caller, task_id)
        record.ledger.dismissed = True
        with self._store.transaction():
            self._agenda.save_progress(record)

    def pause_for_lost_grant(self, script: Script) -> None:
        """The script can no longer see its tasks, so they must not go on spending."""
        tasks = self._store.tasks
        if tasks.count(script.id) > (tasks.with_key(script.id, CRONTAB_KEY) is not None):
            self._upkeep.sweeps.begin("grant lost", script.id)
            self._store.notices.add(Notice(script.name, Why.lostTaskGrant(), script_id=script.id))

    def pause_for_lost_crontab(self, script: Script) -> None:
        """Its runs and the user's edits are kept for when the line comes back."""
        record = self._store.tasks.with_key(script.id, CRONTAB_KEY)
        if record and record.task.enabled:
            self._upkeep.supersede(record, Why.lostCrontab())

    def follow_switch(self, script_id: str) -> None:
        """The script has been enabled or disabled, in this transaction."""
        self._upkeep.sweeps.begin("script switched", script_id)

    def remove(self, caller: Caller, task_id: str) -> bool:
        if self.find_to_change(caller, task_id) is None:
            return False
        self.removal.remove_task(task_id)
        return True

    def restore(self, record: Record) -> None:
        """Store a task from an export. Its schedule starts afresh."""
        self._upkeep.replan(record)

    def _asked_before(self, caller: Caller, options: Options, digest: str) -> Record | None:
        """A script repeats its call whatever became of the task. The user means a new one."""
        tasks = self._store.tasks
        if options.key is not None:
            record = tasks.with_key(caller.keeper, options.key)
            if record and caller.kind != "script" and _differ(record.task, options):
                record.ledger.fingerprint = ""
            return record
        while record := tasks.with_fingerprint(caller.keeper, digest):
            if caller.kind == "script" or not _differ(record.task, options):
                return record
            self._renew_fingerprint(record)
            self._agenda.save(record)
        return None

    def _renew_fingerprint(self, record: Record) -> None:
        as_it_stands = {name: getattr(record.task, name) for name in Options.__struct_fields__}
        as_it_stands["enabled"] = record.ledger.asked_enabled
        record.ledger.fingerprint = fingerprint(Options(**as_it_stands))

    def _add(self, caller: Caller, asked: Options, digest: str, given: Collection[str]) -> Record:
        if caller.keeper and self._store.tasks.count(caller.keeper) >= MAX_TASKS_A_SCRIPT:
            who = "a script" if caller.owner else "assistants"
            raise CatcronError("limitExceeded", f"{who} may have {MAX_TASKS_A_SCRIPT:,} tasks")
        ledger = Ledger(digest, None if caller.is_outdated else caller.revision, asked.enabled)
        options, earlier = asked, self._predecessor(caller, asked)
        if earlier:
            options = self._take_over(earlier, ledger, asked, given)
        self._rules.check_new(asked, options, earlier.task if earlier else None, caller.owner)
        now = self._clock.now()
        task = Task(
            **msgspec.structs.asdict(options),
            id=os.urandom(8).hex(),
            script_id=caller.owner,
            assistant=caller.assistant,
            createtime=now,
            updatetime=now,
        )
        record = Record(task, ledger)
        self._follow_approval(caller, record, None)
        self._upkeep.replan(record)
        self._pause_leftovers(caller, task, asked.name)
        return self.require(caller, task.id) if caller.is_outdated else record

    def _replace_by_key(
        self, caller: Caller, record: Record, asked: Options, digest: str, given: Collection[str]
    ) -> None:
        task, ledger = record.task, record.ledger
        if caller.kind == "script":
            options = self._under_edits(record, ledger, asked, given)
        else:
            is_paused = ledger.asked_enabled and not task.enabled and not task.paused_reason
            stays_paused = is_paused and "enabled" not in given
            options = msgspec.structs.replace(asked, enabled=False) if stays_paused else asked
        self._rules.check_change(options, task)
        ledger.fingerprint, ledger.asked_enabled = digest, asked.enabled
        self._apply(caller, record, options)

    def _ask_again(
        self, caller: Caller, record: Record, asked: Options, given: Collection[str]
    ) -> None:
        """The script wants this task still, or again, so it is not a leftover."""
        ledger, last_asker = record.ledger, record.ledger.asked_by
        if edits.may_need_recovery(record, asked):
            edits.recover(record, asked, given)
        elif last_asker == caller.revision and not ledger.superseded:
            return
        later = ledger.has_successor and self._predecessor(caller, asked)
        was_left = ledger.superseded or ledger.has_successor
        ledger.asked_by, ledger.has_successor = caller.revision, False
        if later and later.ledger.asked_by != last_asker and not later.ledger.superseded:
            # The script has gone back to an earlier version, and the user's edits go with it.
            self._apply(caller, record, self._take_over(later, ledger, asked, given))
        elif ledger.superseded:
            self._apply(caller, record, read_options({"enabled": True}, record.task))
        else:
            self._agenda.save(record)
        if was_left:
            self._pause_leftovers(caller, record.task, asked.name)

    def _predecessor(self, caller: Caller, asked: Options) -> Record | None:
        """Of the tasks of this name that the script's last version left, the most alike."""
        if not (caller.script_id and caller.revision) or caller.is_outdated or asked.key:
            return None
        found = self._store.tasks.predecessors(caller.script_id, _name(asked.name), caller.revision)
        if not found:
            return None
        latest = max(found, key=lambda each: (not each.ledger.superseded, each.task.createtime))
        return min(
            (each for each in found if each.ledger.asked_by == latest.ledger.asked_by),
            key=lambda each: edits.count_changes(each, asked),
        )

    def _take_over(
        self, earlier: Record, ledger: Ledger, asked: Options, given: Collection[str]
    ) -> Options:
        options = self._under_edits(earlier, ledger, asked, given)
        earlier.ledger.has_successor = True
        self._agenda.save_progress(earlier)
        return options

    def _under_edits(
        self, edited: Record, ledger: Ledger, asked: Options, given: Collection[str]
    ) -> Options:
        """What a script asks for, with the user's edits to that task. They go into `ledger`."""
        merge = edits.merge(edited, asked, given)
        ledger.edits = merge.edits
        if merge.undoes_an_edit:
            self._store.notices.add(Notice(edited.task.name, Why.editsUndone(), edited.task.id))
        return read_options(merge.options)

    def _pause_leftovers(self, caller: Caller, task: Task, name: str) -> None:
        """Once the installed version has a task of this name, those of other versions give way."""
        tasks = self._store.tasks
        if task.key is not None or not (caller.script_id and caller.revision):
            return
        if caller.is_outdated and not tasks.has_namesake(task, caller.revision):
            return
        leftovers = tasks.left_by_others(caller.script_id, _name(name), caller.revision)
        if leftovers:
            self._remove_drafts(task)
            message = Why.earlierVersionPaused()
            self._store.notices.add(Notice(task.name, message, leftovers[0].task.id))
        for record in leftovers:
            self._upkeep.supersede(record, Why.superseded())

    def _remove_drafts(self, task: Task) -> None:
        """Otherwise each save of a script that is being written would leave a paused copy."""
        for record in self._store.tasks.superseded_namesakes(task):
            draft = record.task
            was_brief = draft.updatetime - draft.createtime < DRAFT_MS
            if draft.id != task.id and was_brief and not self._store.runs.newest(draft.id, 1):
                self.removal.remove_task(draft.id)

    def _apply(self, caller: Caller, record: Record, options: Options) -> None:
        before, ledger, now = record.task, record.ledger, self._clock.now()
        is_rescheduled = read_schedule(options.crontab) != read_schedule(before.crontab)
        if is_rescheduled:
            ledger.schedule_set_at = now
        if options.mode != before.mode:
            self._follow_mode(caller, record, options)
        task = record.task = msgspec.structs.replace(
            before, **msgspec.structs.asdict(options), updatetime=now
        )
        if task.script_id is None:
            self._renew_fingerprint(record)
        self._follow_approval(caller, record, before)
        if task.enabled and not before.enabled:
            ledger.dismissed |= bool(task.paused_reason)  # Resuming answers its trouble.
            task.paused_reason = task.paused_because = None
            ledger.failures, ledger.superseded = 0, False
        if ledger.waiting:
            ledger.waiting.lacks = None  # It queues again, since its needs may have changed.
        if task.steps != before.steps:
            self._store.doubts.clear(task.id)
        if what_is_watched(task) != what_is_watched(before):
            self._forget_baseline(record)
        if is_rescheduled or (task.timezone, task.enabled) != (before.timezone, before.enabled):
            self._upkeep.replan(record)
            return
        if (task.until, task.jitter_seconds) != (before.until, before.jitter_seconds):
            self._scheduler.planner.adjust(record, now)
        self._agenda.save(record)  # A slot that is due stays due.

    def _follow_approval(self, caller: Caller, record: Record, before: Task | None) -> None:
        task = record.task
        approvals.follow_change(caller, task, before)
        if task.needs_approval and not (before and before.needs_approval):
            record.ledger.dismissed = False
            if before:  # Its open run may have an input that the user will not be shown.
                self._scheduler.cancel(record)
            self._store.notices.add(Notice(task.name, Why.awaitsApproval(), task.id))

    def _follow_mode(self, caller: Caller, record: Record, options: Options) -> None:
        """A run that was asked for as an event counts as the model's once it becomes one."""
        has_run = record.ledger.waiting or self._scheduler.is_running(record.task.id)
        if caller.keeper and options.mode == "internal" and has_run:
            self._manual_runs.admit(caller.keeper)

    def _forget_baseline(self, record: Record) -> None:
        self._store.doubts.clear(record.task.id)
        self._store.tasks.set_watched_text(record.task.id, None)
        if record.ledger.waiting:
            record.ledger.waiting.forget_watch()


def _name(name: str) -> TaskName:
    return TaskName(name, edits.digest(name))


def _differ(task: Task, options: Options) -> bool:
    """Whether one is paused does not count."""
    names = set(Options.__struct_fields__) - {"enabled"}
    return any(getattr(task, name) != getattr(options, name) for name in names)
