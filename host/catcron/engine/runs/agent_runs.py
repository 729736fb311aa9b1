"""An internal run as a model's turn: the job that it is given, and the record that it leaves."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

from catcron.engine.runs.browsing import Browsing
from catcron.engine.runs.pool import Answers
from catcron.engine.runs.supervisor import Supervisor
from catcron.protocol.errors import CatcronError
from catcron.protocol.tasks import DEFAULT_MAX_ITERATIONS, Outcome, Run, Task, Usage
from catcron.protocol.turns import PastRun, RunJob, TurnUpdate
from catcron.protocol.work import with_note
from catcron.store.folder_names import folder_of
from catcron.store.runs import RunTable
from catcron.store.settings import SettingsFile
from catcron.tasks.clock import Clock
from catcron.tasks.performers import Extras, Finish, Stop

RUNS_RESUMED = 3
RUNS_RECALLED = 12

log = logging.getLogger(__name__)


class AgentRuns:
    def __init__(
        self,
        runs: RunTable,
        clock: Clock,
        settings: SettingsFile,
        supervisor: Supervisor,
        browsing: Browsing,
        tools: Callable[[Task], AbstractContextManager[Answers]],
    ) -> None:
        self._runs = runs
        self._clock = clock
        self._settings = settings
        self._supervisor = supervisor
        self._browsing = browsing
        self._tools = tools

    def capacity(self) -> int:
        return self._settings.current().max_parallel_runs

    def refusal(self, task: Task) -> str | None:
        return self._supervisor.refusal(task)

    def start(self, task: Task, run: Run, extras: Extras, finish: Finish) -> Stop:
        async def perform() -> None:
            finish(await self.outcome_of(task, run, extras))

        return asyncio.create_task(perform()).cancel

    async def outcome_of(self, task: Task, run: Run, extras: Extras) -> Outcome:
        try:
            job, journal = self._job_for(task, run, extras), _RunJournal(task, run, self._runs)
            with self._tools(task) as of_tools, self._browsing.answers(task, run) as in_browser:
                return await self._supervisor.perform(job, journal, {**of_tools, **in_browser})
        except (CatcronError, OSError) as error:
            log.warning("run %s failed outside the model: %r", run.id, str(error))
            return Outcome("error", str(error), cut_short=True)

    def _job_for(self, task: Task, run: Run, extras: Extras) -> RunJob:
        return RunJob(
            settings=self._settings.current(),
            model_id=task.model_id,
            deadline=self._clock.steady() + task.timeout_seconds,
            max_calls=task.max_iterations or DEFAULT_MAX_ITERATIONS,
            folder=folder_of(task),
            browser_hosts=self._browsing.hosts(task),
            browser_acts=bool(task.browser_acts),
            skills=task.skills,
            tools=task.tools or [],
            mcp=task.mcp or [],
            past=past_runs(self._runs, task),
            task=task,
            run=run,
            input=extras.input,
            report=extras.report,
        )


def past_runs(runs: RunTable, task: Task) -> list[PastRun]:
    """Runs that never reached the model are left out, so that a day offline erases nothing."""
    newest_first = [
        PastRun(run, runs.transcript(run.id) if age < RUNS_RESUMED else [])
        for age, run in enumerate(runs.newest_answered(task.id, RUNS_RECALLED))
    ]
    return newest_first[::-1]


@dataclass
class _RunJournal:
    spender: Task
    run: Run
    runs: RunTable

    def add(self, update: TurnUpdate) -> None:
        self.run.usage = (self.run.usage or Usage()) + update.usage
        self.run.acted |= update.acts
        self.run.notes = with_note(self.run.notes, update.note)

    def save(self, update: TurnUpdate) -> None:
        if self.runs.get(self.run.id):
            self.runs.save(self.run)
            if update.message:
                self.runs.add_message(self.run.id, update.message)

    def refusal(self) -> None:
        return None
