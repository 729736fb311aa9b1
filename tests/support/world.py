"""The scheduling rules on a fake clock, over a real database."""

import functools
import itertools
from datetime import datetime
from zoneinfo import ZoneInfo

from catcron.protocol.channels import Channel
from catcron.protocol.models import Model
from catcron.protocol.settings import Settings
from catcron.protocol.tasks import Outcome
from catcron.redactor import Redactor
from catcron.store.database import Database
from catcron.store.tables import Store
from catcron.tasks.callers import USER
from catcron.tasks.catalog import Catalog
from catcron.tasks.clock import Clock
from catcron.tasks.listeners import Listeners
from catcron.tasks.options.rules import OptionRules
from catcron.tasks.scheduler import Scheduler
from catcron.tasks.stages import Stage

SECOND, MINUTE, HOUR, DAY = 1000, 60_000, 3_600_000, 86_400_000
SUCCESS = Outcome("success")
SETTINGS = Settings(
    models={"local": Model(name="local")},
    channels={name: Channel() for name in ("phone", "a", "to-1", "to-2", "to-3")},
)


def at(text):
    """Epoch milliseconds of an ISO time, in UTC unless it says otherwise."""
    moment = datetime.fromisoformat(text)
    return int(moment.replace(tzinfo=moment.tzinfo or ZoneInfo("UTC")).timestamp() * 1000)


class FakeClock(Clock):
    def __init__(self, start):
        self.wall, self.awake, self.zone_name = start, 0, "UTC"

    def now(self):
        return self.wall

    def steady(self):
        return self.awake / 1000

    def zone(self):
        return ZoneInfo(self.zone_name)

    def zone_stamp(self):
        return self.zone_name


class Job:
    """A run that has been handed to a page or the agent, until the test ends it."""

    def __init__(self, world, task_id, slot, finish, page=None, given=None):
        self.given = given
        self.task_id, self.slot, self.page = task_id, slot, page
        self.started_at, self.started = world.clock.wall, world.clock.awake
        self.attempt = getattr(given, "attempt", None)
        self.outcome = None
        self._world, self._finish = world, finish
        world.jobs.append(self)

    def end(self, outcome=SUCCESS, tick=True):
        self.outcome = outcome
        self._finish(outcome)
        if tick:
            self._world.tick()

    def stop(self):
        self.outcome = Outcome("error", "stopped")


class FakePage:
    can_receive = True

    def __init__(self, world, background=False, one_run_at_a_time=False):
        self._world = world
        self.background, self.one_run_at_a_time = background, one_run_at_a_time

    def deliver(self, listener_ids, task, trigger, finish):
        return Job(self._world, task.id, trigger.scheduled_at, finish, self, trigger).stop


class FakeStage(Stage):
    """Holds three runs. `begin` is given each one's scope and its `finish`."""

    def __init__(self, world, begin):
        self._world, self._begin = world, begin

    def capacity(self):
        return 3

    def admit(self, scope):
        needs_browser = scope.task.browser_hosts or (scope.task.watch and scope.task.watch.browser)
        if needs_browser and not self._world.has_browser:
            return "browser"
        return functools.partial(self._begin, scope)


class FakeModel(FakeStage):
    def refusal(self, task):
        return self._world.spent_budget


class World:
    def __init__(self, path, start="2027-01-08T08:00:30"):
        self.path = path
        self.clock = FakeClock(at(start))
        self.jobs = []
        self.looks = []
        self.spent_budget = None
        self.has_browser = False
        self._names = itertools.count()
        self._boot()

    def _ask_model(self, scope, finish):
        job = Job(self, scope.task.id, scope.run.scheduled_at, finish, given=scope.request)
        job.attempt, job.scope = scope.run.attempt, scope
        return job.stop

    def _look(self, scope, finish):
        self.looks.append(finish)
        self.watch_scope = scope
        return lambda: self.looks.remove(finish)

    def see(self, outcome):
        """End the oldest look at a watch."""
        self.looks.pop(0)(outcome)
        self.tick()

    @property
    def open_jobs(self):
        return [job for job in self.jobs if job.outcome is None]

    def create(self, crontab="* * * * *", caller=USER, **options):
        defaults = {"name": f"task {next(self._names)}", "crontab": crontab, "mode": "event"}
        return self.catalog.create(caller, defaults | options)

    def update(self, task, **changes):
        return self.catalog.update(USER, task.id, changes)

    def get(self, task):
        return self.catalog.require(USER, task.id).task

    def run_now(self, task, given=None):
        return self.catalog.run_now(USER, task.id, given)

    def runs(self, task):
        """Oldest first."""
        return self.store.runs.newest(task.id, 500)[::-1]

    def statuses(self, task):
        return [run.status for run in self.runs(task)]

    def listen(self, task, page=None, **traits):
        page = page or FakePage(self, **traits)
        self.scheduler.listeners.add(page, task.id, page.one_run_at_a_time)
        self.tick()
        return page

    def notices(self):
        taken = []
        while backlog := self.store.notices.oldest_backlog():
            self.store.notices.remove(list(backlog.notices))
            taken += backlog.notices.values()
        return taken

    def tick(self):
        """Tick as the engine would, and return the milliseconds until it should again."""
        while True:
            self._woken = False
            wait = self.scheduler.tick()
            if not self._woken and (wait is None or wait > 0):
                return None if wait is None else max(1, round(wait * 1000))

    def wait(self, duration):
        """Let time pass with the machine awake, waking only when the scheduler asked to."""
        while duration > 0:
            step = min(self.tick() or duration, duration)
            self.clock.wall += step
            self.clock.awake += step
            duration -= step
        self.tick()

    def jump(self, duration):
        """Sleep, or set the clock."""
        self.clock.wall += duration
        self.tick()

    def crash(self, down_for=0):
        for job in self.open_jobs:
            job.stop()
        self.looks.clear()
        self.store.database.close()
        self.clock.wall += down_for
        self._boot()

    def _boot(self):
        self.store = Store(Database(self.path))
        # These tests are about rules. Durability has its own, on the real engine.
        self.store.database.run("PRAGMA synchronous = OFF")
        self.scheduler = Scheduler(
            store=self.store,
            clock=self.clock,
            stages={
                "watch": FakeStage(self, self._look),
                "model": FakeModel(self, self._ask_model),
            },
            tool_servers=Listeners(),
            wake=self._wake,
            settings=Settings,
            has_browser=lambda: self.has_browser,
            redactor_of=lambda _: Redactor(),
            password_wait=lambda _: None,
        )
        rules = OptionRules(self.clock, lambda: SETTINGS, lambda *_: None)
        self.catalog = Catalog(self.store, self.clock, self.scheduler, rules)
        self.tick()

    def _wake(self):
        self._woken = True
