"""An internal run as a model's turn: the job that it is given, and the record that it leaves."""

from dataclasses import dataclass

from catcron.engine.models.browsing import Browsing
from catcron.engine.models.memory import past_runs
from catcron.engine.models.supervisor import Supervisor
from catcron.engine.models.tool_answers import ToolAnswers
from catcron.engine.models.trail import Trail
from catcron.engine.stages.async_stage import AsyncStage
from catcron.engine.stages.step_secrets import learn_secrets
from catcron.engine.workers.pool import Workers
from catcron.protocol.jobs.turns import RunJob, TurnUpdate, add_note
from catcron.protocol.reasons import Why, Words
from catcron.protocol.tasks import DEFAULT_MAX_ITERATIONS, Lack, Outcome, Run, Task, Usage
from catcron.store.database import as_json
from catcron.store.folder_names import folder_of
from catcron.store.runs import RunTable
from catcron.store.settings import SettingsFile
from catcron.store.tables import Store
from catcron.tasks.scope import Scope
from catcron.tasks.stages import Start

FILES_LISTED = 50


@dataclass
class ModelStage(AsyncStage):
    store: Store
    settings: SettingsFile
    supervisor: Supervisor
    browsing: Browsing
    tools: ToolAnswers
    workers: Workers

    def capacity(self) -> int:
        return self.settings.current().max_parallel_runs

    def refusal(self, task: Task) -> Words | None:
        return self.supervisor.refusal(task)

    def lack(self, task: Task) -> Lack | None:
        if task.tools and not self.tools.are_served(task):
            return "tools"
        return "browser" if self.browsing.lacks_browser(task) else None

    def admit(self, scope: Scope) -> Lack | Start:
        task, run = scope.task, scope.run
        if callable(admission := super().admit(scope)):
            run.conversation_id = task.conversation_id = task.conversation_id or f"c{run.id}"
            run.usage = run.usage or Usage()
            run.model_id = task.model_id or self.settings.current().default_model
        return admission

    async def perform(self, scope: Scope) -> Outcome:
        task, run = scope.task, scope.run
        await learn_secrets(scope, self.settings, self.workers)
        job, journal = self._job_for(scope), _RunJournal(task, run, self.store.runs)
        trail = Trail(self.workers)
        with self.tools.for_run(task) as of_tools:
            answers = {**of_tools, **self.browsing.answers(scope, trail)}
            outcome = await self.supervisor.perform(job, journal, answers)
        # It would be only the end of a job with steps, and lack the condition of a watch.
        if outcome.status == "success" and trail.has_actions and not (task.steps or task.watch):
            noted = as_json(trail.traces)
            if scope.redactor.hide(noted) == noted:
                self.store.database.write_or_owe(
                    lambda: self.store.trails.put(run.id, trail.traces)
                )
        return outcome

    def _job_for(self, scope: Scope) -> RunJob:
        task, request = scope.task, scope.request
        return RunJob(
            settings=self.settings.current(),
            model_id=task.model_id,
            deadline=scope.deadline,
            max_calls=task.max_iterations or DEFAULT_MAX_ITERATIONS,
            folder=folder_of(task),
            browser_hosts=self.browsing.hosts(task),
            browser_acts=bool(task.browser_acts),
            skills=task.skills,
            tools=task.tools or [],
            mcp=task.mcp or [],
            past=past_runs(self.store.runs, task),
            task=task,
            run=scope.run,
            input=request.input,
            report=request.finding.report if request.finding else None,
        )


@dataclass
class _RunJournal:
    spender: Task
    run: Run
    runs: RunTable

    def add(self, update: TurnUpdate) -> None:
        self.run.usage = (self.run.usage or Usage()) + update.usage
        self.run.acted |= update.acts
        add_note(self.run, update.note)
        if path := update.wrote.path if update.wrote else update.deleted:
            others = [
                it for it in self.run.written or [] if not f"{it.path}/".startswith(f"{path}/")
            ]
            self.run.written = [*others, *filter(None, [update.wrote])][-FILES_LISTED:] or None
        self.run.held_by = self.run.note_reasons[-1] if Why.nextTry.matches(update.note) else None

    def save(self, update: TurnUpdate) -> None:
        if self.runs.get(self.run.id):
            self.runs.save(self.run)
            if update.message:
                self.runs.add_message(self.run.id, update.message)

    def refusal(self) -> None:
        return None
