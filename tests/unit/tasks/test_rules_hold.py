"""The API's six rules, under any order of calls, pages, sleeps, clock jumps and crashes."""

import itertools
import random
import tempfile
from collections import Counter
from pathlib import Path

import msgspec
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from catcron.protocol.errors import CatcronError
from catcron.protocol.tasks import Outcome
from catcron.tasks.callers import Caller
from catcron.tasks.planner import planned_slot
from tests.support.world import DAY, HOUR, MINUTE, SECOND, World, at

CALLERS = [Caller("script", "alpha", "1"), Caller("script", "beta", "1")]
CRONTABS = st.sampled_from(
    ["* * * * *", "*/2 * * * *", "0 * * * *", "* once * * *", "@every 100s", "@manual"]
)
SOON = "@at 2027-01-08 08:03"
OPTIONS = st.fixed_dictionaries(
    {
        "name": st.sampled_from("ab"),
        "crontab": CRONTABS | st.just(SOON),
        "mode": st.sampled_from(["event", "event", "internal"]),
        "catchUp": st.booleans(),
        "timeoutSeconds": st.sampled_from([20, 600]),
    },
    optional={
        "jitterSeconds": st.sampled_from([10, 500]),
        "retry": st.sampled_from([{"times": 2, "delaySeconds": 10}, {"times": 1}]),
        "until": st.just(at("2027-01-08T08:06")),
    },
)
OUTCOMES = st.sampled_from([Outcome("success"), Outcome("error", "no"), Outcome("notDelivered")])
PICK = st.integers(0, 100)
has_tasks = precondition(lambda self: self.made)


def unless_past_its_end(save, *arguments, **changes):
    try:
        return save(*arguments, **changes)
    except CatcronError as error:
        if not str(error).startswith("until: "):
            raise


class Rules(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        random.seed(0)  # For jitter.
        self.folder = tempfile.TemporaryDirectory()
        self.world = World(Path(self.folder.name) / "catcron.db")
        self.made = {}
        # Pages that listen and have not turned a trigger down, by task.
        self.willing = {}

    def teardown(self):
        self.world.store.database.close()
        self.folder.cleanup()

    def tasks(self):
        return [self.world.get(task) for task in self.made.values()]

    def pick(self, number):
        return self.tasks()[number % len(self.made)]

    @initialize(options=OPTIONS.filter(lambda options: "until" not in options))
    def begin(self, options):
        self.create(CALLERS[0], options)
        self.listen(0)

    @rule(caller=st.sampled_from(CALLERS), options=OPTIONS)
    def create(self, caller, options):
        call = (caller, repr(sorted(options.items())))
        before = self.tasks()
        has_passed = options["crontab"] == SOON and self.world.clock.now() >= at(SOON[4:])
        if has_passed and call not in self.made:
            with pytest.raises(CatcronError, match="has passed"):
                self.world.catalog.create(caller, options)
            return
        task = unless_past_its_end(self.world.catalog.create, caller, options)
        if task is None:
            assert ("until" in options, call in self.made, self.tasks()) == (True, False, before)
            return
        if call in self.made:
            assert task == self.world.get(self.made[call])
            assert self.tasks() == before
        else:
            assert task.id not in [other.id for other in before]
            self.made[call] = task

    @has_tasks
    @rule(
        n=PICK,
        changes=st.fixed_dictionaries({}, optional={"crontab": CRONTABS, "enabled": st.booleans()}),
    )
    def update(self, n, changes):
        before = self.pick(n)
        if task := unless_past_its_end(self.world.update, before, **changes):
            assert task.id == before.id
        else:
            assert (bool(before.until), self.pick(n)) == (True, before)

    @has_tasks
    @rule(n=PICK, late=st.sampled_from([0, 40 * SECOND]))
    def rename_by_spreading_before_the_scheduler_wakes(self, n, late):
        task = self.pick(n)
        self.world.clock.wall += late
        spread = msgspec.to_builtins(task) | {"name": "renamed", "generation": 1, "revision": 2}
        assert self.world.update(task, **spread).nextruntime == task.nextruntime
        self.world.tick()

    @has_tasks
    @rule(n=PICK, caller=st.sampled_from(CALLERS))
    def remove(self, n, caller):
        task = self.pick(n)
        is_own = task.script_id == caller.script_id
        assert self.world.catalog.remove(caller, task.id) == is_own
        if is_own:
            self.made = {call: made for call, made in self.made.items() if made.id != task.id}
        else:
            with pytest.raises(CatcronError, match="no task"):
                self.world.catalog.update(caller, task.id, {})
        self.world.tick()

    @has_tasks
    @rule(n=PICK)
    def run_now(self, n):
        task = self.pick(n)
        was_running = "running" in self.world.statuses(task)
        self.world.run_now(task)
        assert self.world.get(task).nextruntime == task.nextruntime
        if was_running:
            assert self.world.statuses(task)[-1] == "skipped"
        else:
            assert {"waiting", "running"} & set(self.world.statuses(task))

    @has_tasks
    @rule(n=PICK)
    def listen(self, n):
        if (task := self.pick(n)).mode == "event":
            self.willing.setdefault(task.id, []).append(self.world.listen(task))

    @has_tasks
    @rule(n=PICK)
    def close_a_page(self, n):
        if pages := self.willing.get(self.pick(n).id):
            page = pages.pop(0)
            self.world.scheduler.listeners.remove_page(page)
            for job in [job for job in self.world.open_jobs if job.page is page]:
                job.end(Outcome("error", "closed"))

    @precondition(lambda self: self.world.open_jobs)
    @rule(n=PICK, outcome=OUTCOMES)
    def end_a_run(self, n, outcome):
        job = self.world.open_jobs[n % len(self.world.open_jobs)]
        if outcome.status == "notDelivered":
            if job.page is None:
                return
            self.willing[job.task_id] = [p for p in self.willing[job.task_id] if p is not job.page]
        job.end(outcome)

    @rule(duration=st.sampled_from([SECOND, 30 * SECOND, 61 * SECOND, 3 * MINUTE]))
    def wait(self, duration):
        self.passing_time(lambda: self.world.wait(duration))

    @rule(duration=st.sampled_from([90 * SECOND, HOUR, 3 * DAY]))
    def sleep(self, duration):
        self.passing_time(lambda: self.world.jump(duration))

    @rule(duration=st.sampled_from([5 * SECOND, 2 * MINUTE, 15 * MINUTE]))
    def set_the_clock_back(self, duration):
        self.world.jump(-duration)

    @rule(down_for=st.sampled_from([0, 5 * MINUTE]))
    def crash(self, down_for):
        self.willing.clear()
        self.passing_time(lambda: self.world.crash(down_for))

    def passing_time(self, action):
        """A slot that comes due leaves a run of its own, or joins one that was waiting."""
        before = [
            (task, self.world.statuses(task), planned_slot(self.world.store.tasks.get(task.id)))
            for task in self.tasks()
        ]
        action()
        for task, statuses, slot in before:
            if task.nextruntime and task.nextruntime <= self.world.clock.now():
                slots = [run.scheduled_at for run in self.world.runs(task)]
                assert slot in slots or "waiting" in statuses

    @invariant()
    def no_slot_is_run_twice(self):
        ran = Counter(
            (job.task_id, job.slot, job.attempt)
            for job in self.world.jobs
            if job.slot and (job.outcome is None or job.outcome.status != "notDelivered")
        )
        assert max(ran.values(), default=1) == 1

    @invariant()
    def slots_and_tries_keep_within_their_options(self):
        for task in self.tasks():
            jobs = [job for job in self.world.jobs if job.task_id == task.id]
            jobs = [job for job in jobs if not job.outcome or job.outcome.status != "notDelivered"]
            for earlier, job in itertools.pairwise([None, *jobs]):
                assert not job.slot or not task.until or job.slot <= task.until
                if job.attempt:
                    assert job.attempt == (earlier.attempt or 1) + 1 <= task.retry.times + 1
                    assert (earlier.slot, earlier.outcome.status) == (job.slot, "error")

    @invariant()
    def history_is_what_really_happened(self):
        for task in self.tasks():
            jobs = [job for job in self.world.jobs if job.task_id == task.id]
            truth = [job.outcome.status if job.outcome else "running" for job in jobs]
            truth = [status for status in truth if status != "notDelivered"]
            statuses = self.world.statuses(task)
            assert [s for s in statuses if s in ("running", "success", "error")] == truth
            assert statuses.count("running") + statuses.count("waiting") <= 1
            ended = [status for status in truth if status != "running"]
            assert task.last_run_status == (ended[-1] if ended else None)

    @invariant()
    def nothing_waits_or_runs_longer_than_it_should(self):
        world, tasks = self.world, {task.id: task for task in self.tasks()}
        for job in world.open_jobs:
            assert world.clock.awake - job.started < tasks[job.task_id].timeout_seconds * 1000
        for task in tasks.values():
            can_end = task.until or task.crontab in (SOON, "@manual")
            assert task.nextruntime is None or task.nextruntime > world.clock.now()
            assert bool(task.nextruntime) == task.enabled or (can_end and task.enabled)
            waiting = world.store.tasks.get(task.id).ledger.waiting
            assert bool(waiting) == ("waiting" in world.statuses(task))
            if waiting and waiting.not_before:
                assert task.enabled
                assert waiting.not_before > world.clock.now()
            elif waiting:
                assert not self.willing.get(task.id)
                assert task.mode == "event" or sum(not job.page for job in world.open_jobs) == 3


TestRules = Rules.TestCase
TestRules.settings = settings(max_examples=120, stateful_step_count=40)
