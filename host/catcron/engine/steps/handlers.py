"""Recording a job, trying it in the user's sight, and mending a step that has stopped."""

from typing import Any

import msgspec

from catcron.engine.browser.browsers import Browsers
from catcron.engine.browser.tab import Tab
from catcron.engine.connection import Connection
from catcron.engine.steps.downloads import checked_name
from catcron.engine.steps.stage import JOB_SECONDS, StepsStage, attempt
from catcron.engine.workers.pool import Workers
from catcron.protocol.browser.tabs import Download
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.steps import ComposeJob, ComposeTrail, DescribeControl
from catcron.protocol.reasons import Why
from catcron.protocol.recording import Control, Draft
from catcron.protocol.steps import Path, RunFile, StepResult, every_step
from catcron.protocol.structs import ById, Data, Params
from catcron.protocol.targets import Doubt, Target
from catcron.protocol.tasks import Task
from catcron.redactor import Redactor
from catcron.store.doubts import DoubtTable
from catcron.store.tables import Store
from catcron.tasks.callers import Caller
from catcron.tasks.catalog import Catalog
from catcron.tasks.options.rules import read_options
from catcron.tasks.options.steps import hosts_of

WATCHING_SECONDS = 0.5
KEPT_WITH_STEPS = ["crontab", "timezone", "until", "jitterSeconds", "notify", "deliver", "notifyOn"]


class TrySteps(Params):
    # One of the user's own, in the browser that calls.
    tab_id: int
    # `steps`, and any `browserHosts` and `timezone`, as a task has them.
    options: dict[str, Any]


class StepsTrial(Data):
    steps: list[StepResult]
    data: dict[str, Any]
    # They were fetched, and not kept.
    files: list[RunFile]
    doubt: Doubt | None = None


class MendStep(ById):
    step: Path
    target: Target


async def describe(params: DescribeControl, workers: Workers) -> Control:
    return await workers.run(params, JOB_SECONDS)


async def compose(params: ComposeJob, workers: Workers) -> Draft:
    return await workers.run(params, JOB_SECONDS)


async def of_run(params: ById, store: Store, workers: Workers) -> Draft:
    if (run := store.runs.get(params.id)) is None:
        raise Why.noRun.error(params.id, at="id")
    record, trail = store.tasks.get(run.task_id), store.trails.get(run.id)
    if not (record and trail and run.status == "success"):
        raise Why.noTrail.error()
    draft = await workers.run(
        ComposeTrail(trail, record.task.prompt or record.task.name), JOB_SECONDS
    )
    draft.name, options = record.task.name, msgspec.to_builtins(record.task)
    draft.kept = {name: options[name] for name in KEPT_WITH_STEPS if name in options}
    return draft


async def try_out(
    params: TrySteps, connection: Connection, browsers: Browsers, stage: StepsStage
) -> StepsTrial:
    options = read_options(
        params.options | {"name": "trial", "crontab": "@manual", "mode": "notice"}
    )
    if not options.steps:
        raise CatcronError("invalidParams", "steps: give at least one")
    hosts = [*hosts_of(options.steps), *(options.browser_hosts or [])]
    tab = Tab(browsers.choose, hosts=hosts, consent=lambda: None)
    tab.adopt(browsers.choose(connection), params.tab_id, is_users=True)
    trial, typed = StepsTrial([], {}, []), list[str]()

    async def note(file: Download) -> None:
        trial.files.append(RunFile(checked_name(file), len(file.body)))

    replay = stage.replay(tab, typed, note, options.timezone)
    replay.pause_seconds, replay.data = WATCHING_SECONDS, trial.data
    failure = await attempt(replay, options.steps, trial.steps, lambda it: Redactor(typed).hide(it))
    trial.doubt = failure.doubt if failure else None
    return trial


def mend(params: MendStep, caller: Caller, catalog: Catalog, doubts: DoubtTable) -> Task:
    """It does not run the task, since the steps before this one would be done again."""
    task = catalog.require(caller, params.id).task
    step = next((it for path, it in every_step(task.steps or []) if path == params.step), None)
    if step is None or not getattr(step, "target", None):
        raise CatcronError("invalidParams", "step: the task has no such step with a target")
    steps = msgspec.to_builtins(task.steps)
    holder = {"steps": steps}
    for number in params.step:
        holder = holder["steps"][number]
    holder["target"] = msgspec.to_builtins(params.target)
    mended = catalog.update(caller, task.id, {"steps": steps})
    doubts.clear(task.id)
    return mended
