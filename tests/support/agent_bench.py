"""Internal runs in the test's own process, which saves a worker's seconds of imports on each.

The store, the scheduler, the engine's side of a run, the loop and the SDK are all the real ones.
"""

import asyncio
import pkgutil
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import msgspec

from catcron.agent.jobs import run as perform
from catcron.engine.models.budgets import Budgets
from catcron.engine.models.supervisor import Supervisor
from catcron.engine.stages.model import ModelStage
from catcron.engine.stages.watch import Watches
from catcron.engine.stages.watch_reader import WatchReader
from catcron.models.messages_format import read_stored, write_message
from catcron.redactor import Redactor
from catcron.store.database import Database
from catcron.store.folder_names import folder_of
from catcron.store.settings import SettingsFile
from catcron.store.tables import Store
from catcron.system import paths
from catcron.tasks.callers import USER
from catcron.tasks.catalog import Catalog
from catcron.tasks.clock import Clock
from catcron.tasks.listeners import Listeners
from catcron.tasks.options.rules import OptionRules
from catcron.tasks.scheduler import Scheduler
from catcron.worker.jobs import JOBS
from tests.support.host import YEARLY
from tests.support.services import SERVERS


def _over_the_wire(value, kind=object):
    return msgspec.json.decode(msgspec.json.encode(value), type=kind)


class SetClock(Clock):
    time = 1_798_761_600_000 + 12 * 3_600_000  # 2027-01-01 12:00 UTC

    def now(self):
        return self.time


class SleeplessDeadline:
    def __init__(self, seconds, bench):
        self._seconds, self._bench = seconds, bench

    def seconds_left(self):
        return self._seconds

    def sleep(self, seconds):
        self._seconds -= seconds
        self._bench.sleeps.append(seconds)
        self._bench.on_sleep()


class InlineRuns(ModelStage):
    def __init__(self, bench):
        budgets = Budgets(bench.store.usage, bench.clock, bench.settings)
        super().__init__(
            bench.store,
            bench.settings,
            Supervisor(bench.store, budgets, workers=self),
            SimpleNamespace(hosts=lambda _: bench.hosts, answers=lambda *_: {}),
            SimpleNamespace(for_run=lambda _: nullcontext({})),
            self,
        )
        self._bench = bench

    def lack(self, task):
        return None

    def start(self, scope, finish):
        self._bench.outcome = asyncio.run(self.perform(scope))
        finish(self._bench.outcome)
        return lambda: None

    async def run(self, job, seconds, answers, preparation):
        """In place of the pool of workers."""
        engine = SimpleNamespace(ask=lambda it: answers[type(it)](_over_the_wire(it, type(it))))
        deadline = SleeplessDeadline(job.task.timeout_seconds, self._bench)
        outcome = perform(_over_the_wire(job, type(job)), engine, deadline)
        return _over_the_wire(outcome, type(outcome))


class InlineWatches(Watches):
    def __init__(self, bench):
        async def sleep(seconds):
            bench.sleeps.append(seconds)

        reader = WatchReader(bench.settings, self, SimpleNamespace(any_open=lambda: False))
        super().__init__(bench.store, bench.clock, reader, lambda _: bench.hosts, sleep)
        self._bench = bench

    def start(self, scope, finish):
        self._bench.outcome = asyncio.run(self.look(scope))
        finish(self._bench.outcome)
        return lambda: None

    async def run(self, job, seconds, preparation):
        """In place of the pool of workers."""
        answer = pkgutil.resolve_name(JOBS[type(job)])(_over_the_wire(job, type(job)), None)
        return _over_the_wire(answer, job.answer_type())

    share = run


class Bench:
    def __init__(self):
        self.folder = Path(paths.make_home())
        # The folder of the task that was created last.
        self.files = None
        self.clock = SetClock()
        self.store = Store(Database(Path(paths.database_file())))
        self.settings = SettingsFile(Path(paths.settings_file()), self.store.database)
        # What the script's @connect names.
        self.hosts = []
        self.sleeps = []
        self.on_sleep = lambda: None
        # Of the latest run that was started.
        self.outcome = None
        self._scheduler = Scheduler(
            store=self.store,
            clock=self.clock,
            stages={"watch": InlineWatches(self), "model": InlineRuns(self)},
            tool_servers=Listeners(),
            wake=lambda: None,
            settings=self.settings.current,
            has_browser=lambda: False,
            redactor_of=lambda _: Redactor(),
            password_wait=lambda _: None,
        )
        rules = OptionRules(self.clock, self.settings.current, lambda *_: None)
        self.catalog = Catalog(self.store, self.clock, self._scheduler, rules)

    def set(self, **settings):
        self.settings.change({(name,): value for name, value in settings.items()})

    def use(self, server, **more):
        """Make this scripted server the default model."""
        api = next(api for api, kind in reversed(SERVERS.items()) if isinstance(server, kind))
        model = {"name": "any", "api": api, "base_url": server.url, "key_env": "CHAT_KEY"}
        self.set(models={"mine": model | more}, default_model="mine")

    def create(self, name="task", **options):
        given = {"name": name, "crontab": YEARLY, "mode": "internal"} | options
        task = self.catalog.create(USER, given)
        self.files = Path(paths.workspace_folder(folder_of(task)))
        return task

    def run(self, task=None, **options):
        """Run a task, by default the one with these options, and return the ended run."""
        task = task or self.create(**options)
        self._scheduler.run_now(self.store.tasks.get(task.id))
        self._scheduler.settle()
        if self.store.tasks.get(task.id).ledger.waiting and task.watch:
            self._scheduler.tick()
            self._scheduler.settle()
        return self.store.runs.newest(task.id, 1)[0]

    def transcript(self, run):
        return [write_message(read_stored(step)) for step in self.store.runs.transcript(run.id)]

    def close(self):
        self.store.database.close()
