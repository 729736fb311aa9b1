"""The engine's side of an internal run: start its worker, store its steps, hold it to budget."""

import asyncio
import functools
import logging
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from catcron.engine.runs.browsing import Browsing
from catcron.engine.runs.budgets import Budgets
from catcron.engine.runs.pool import Answers, Workers
from catcron.engine.runs.warm_up import preparation_for
from catcron.protocol.errors import CatcronError
from catcron.protocol.tasks import Outcome, Run, Task, Usage
from catcron.protocol.work import PastRun, RunJob, Step, with_note
from catcron.store.settings import SettingsFile
from catcron.store.tables import Store
from catcron.tasks.clock import Clock
from catcron.tasks.performers import Extras, Finish, Stop

RUNS_RESUMED = 3
RUNS_RECALLED = 12

log = logging.getLogger(__name__)


class AgentRuns:
    def __init__(
        self,
        store: Store,
        clock: Clock,
        settings: SettingsFile,
        budgets: Budgets,
        workers: Workers,
        browsing: Browsing,
        tools: Callable[[Task], AbstractContextManager[Answers]] = lambda _: nullcontext({}),
    ) -> None:
        self._tools = tools
        self._store = store
        self._clock = clock
        self._settings = settings
        self._budgets = budgets
        self._workers = workers
        self._browsing = browsing

    def capacity(self) -> int:
        return self._settings.current().max_parallel_runs

    def refusal(self, task: Task) -> str | None:
        return self._budgets.refusal(task)

    def start(self, task: Task, run: Run, extras: Extras, finish: Finish) -> Stop:
        return asyncio.create_task(self._perform(task, run, extras, finish)).cancel

    def job_for(self, task: Task, run: Run, extras: Extras) -> RunJob:
        return RunJob(
            task,
            run,
            self._settings.current(),
            self.past_runs(task),
            self._browsing.hosts(task),
            self._clock.steady() + task.timeout_seconds,
            *extras,
        )

    def answers(self, job: RunJob) -> Answers:
        return {
            Step: functools.partial(self._store_step, job.task, job.run),
        }

    async def _perform(self, task: Task, run: Run, extras: Extras, finish: Finish) -> None:
        try:
            job = self.job_for(task, run, extras)
            preparation = preparation_for(job.settings, task.model_id)
            with self._tools(task) as of_tools, self._browsing.answers(task, run) as in_browser:
                answers = {**self.answers(job), **of_tools, **in_browser}
                finish(await self._workers.run(job, None, answers, preparation))
        except (CatcronError, OSError) as error:
            log.warning("run %s failed outside the model: %r", run.id, str(error))
            finish(Outcome("error", str(error), cut_short=True))

    def past_runs(self, task: Task) -> list[PastRun]:
        # Runs that never reached the model are left out, so that a day offline erases nothing.
        runs = self._store.runs.newest_answered(task.id, RUNS_RECALLED)
        past = []
        for age, run in enumerate(runs):
            steps = self._store.runs.transcript(run.id) if age < RUNS_RESUMED else []
            past.append(PastRun(run, steps))
        return past[::-1]

    def _store_step(self, task: Task, run: Run, step: Step) -> str | None:
        """With a full disk the step is kept, and the run may end but may spend no more."""
        run.usage = (run.usage or Usage()) + step.usage
        run.acted |= step.acts
        if step.note:
            run.notes = with_note(run.notes, step.note)

        def write() -> None:
            self._budgets.spend(task, step.usage)
            if self._store.runs.get(run.id):
                self._store.runs.save(run)
                if step.message is not None:
                    self._store.runs.add_step(run.id, step.message)

        if error := self._store.database.write_or_owe(write):
            return str(error)
        if (record := self._store.tasks.get(task.id)) is None:
            return "the task was removed"
        return self._budgets.refusal(record.task, step.streaming)
