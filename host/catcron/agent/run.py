"""One internal run, from its job to its outcome: a turn in its task's conversation."""

import functools
from dataclasses import replace

from catcron.agent import briefing, loop
from catcron.agent.answer import Answer
from catcron.agent.chat import chat
from catcron.agent.recall import recall
from catcron.agent.steps import Steps
from catcron.agent.toolsets import Toolset
from catcron.agent.toolsets.built_in import every_tool
from catcron.agent.toolsets.built_in.tool import ToolContext
from catcron.agent.toolsets.endings import REPORT_FAILURE, EndingTools
from catcron.agent.toolsets.gather import toolsets_for
from catcron.agent.turn import Turn
from catcron.models.connect import connect, rehearse
from catcron.models.endpoints import Endpoint, endpoint_for
from catcron.protocol.addresses import hide_addresses
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.failures import Excused
from catcron.protocol.messages import Part, Text
from catcron.protocol.model_jobs import Prepare
from catcron.protocol.settings import Settings
from catcron.protocol.tasks import DEFAULT_MAX_ITERATIONS, Outcome
from catcron.protocol.work import RunJob
from catcron.retry import Deadline
from catcron.rpc.client import Client
from catcron.skills.parse import skills_for
from catcron.store.folder_names import folder_of
from catcron.text import well_formed
from catcron.web.fetch import Reach
from catcron.web.pages import Access

# A worker serves the jobs of one module, and these need the same costly imports.
__all__ = ["chat", "prepare", "run"]

_UNPRICED = (
    "This model's price is unknown, so the limits in dollars do not count it. "
    "Set its price_input and price_output."
)


def prepare(job: Prepare, engine: Client) -> None:
    every_tool()
    rehearse(job.api)


def run(job: RunJob, engine: Client, deadline: Deadline | None = None) -> Outcome:
    try:
        return _perform(engine, job, deadline or Deadline(job.deadline))
    except CatcronError as error:
        return Outcome("error", str(error), excused=isinstance(error, Excused))


def _perform(engine: Client, job: RunJob, deadline: Deadline) -> Outcome:
    task, settings = job.task, job.settings
    endpoint = endpoint_for(settings, task.model_id)
    web = Access(engine, Reach(job.browser_hosts, settings.allow_private_hosts), deadline)
    steps = Steps(engine)
    context = ToolContext(
        *(settings, endpoint.model, web, job.browser_hosts),
        *(folder_of(task), task.skills, skills_for(task.skills), steps),
        browser_acts=bool(task.browser_acts),
    )
    prompt: list[Part] = [
        Text(task.prompt if task.prompt and task.prompt.strip() else hide_addresses(task.name))
    ]
    prompt += [Text(extra) for extra in (job.input, job.report) if extra]
    with toolsets_for(context, engine, deadline, task.tools or [], task.mcp or []) as toolsets:
        return _take_turn(job, prompt, context, toolsets, endpoint, steps)


def _take_turn(
    job: RunJob,
    prompt: list[Part],
    context: ToolContext,
    toolsets: list[Toolset],
    endpoint: Endpoint,
    steps: Steps,
) -> Outcome:
    task, deadline = job.task, context.web.deadline
    context.require_search()
    # An API refuses a request in which its own search and a tool share the name.
    has_own_search = any(tool.name == "web_search" for tool in task.tools or [])
    turn = Turn(
        system=briefing.system_prompt(task, job.run, context),
        past=recall(job.past, functools.partial(briefing.time_of, task)),
        prompt=prompt,
        toolsets=[*toolsets, EndingTools(may_be_quiet=task.notify_on == "news")],
        max_calls=task.max_iterations or DEFAULT_MAX_ITERATIONS,
        deadline=deadline,
        server_searches=0 if has_own_search else context.server_searches,
        is_unattended=True,
    )
    if task.output_schema is not None:
        from catcron.agent.output_schema import OutputSchema  # Costly, and seldom needed.

        schema = OutputSchema(task.output_schema)
        system = f"{turn.system}\n\n{schema.instructions()}"
        turn = replace(turn, system=system, objection=schema.objection)
    with connect(endpoint, deadline) as provider:
        if provider.price is None and _expects_a_price(job.settings, endpoint):
            steps.note(_UNPRICED)
        answer = loop.perform(turn, provider, steps)
    if failure := _failure_in(answer):
        is_excused = all(isinstance(each, Excused) for each in answer.unreached)
        problem = well_formed(hide_addresses(failure))
        return Outcome("error", problem, excused=is_excused and bool(answer.unreached))
    if answer.ended_by:
        return Outcome("success", quiet=True)
    if task.output_schema is not None:
        return Outcome("success", result=answer.text, data=schema.data_in(answer.text))
    return Outcome("success", result=answer.as_markdown())


def _failure_in(answer: Answer) -> str | None:
    """Why a run failed although its model came to an end."""
    if answer.ended_by and answer.ended_by.name == REPORT_FAILURE.name:
        reason = str(answer.ended_by.arguments.get("reason") or "").strip()
        return reason or "the model reported a failure, and gave no reason"
    if not answer.unreached:
        return None
    cause, said = clip(str(answer.unreached[0]), 300), clip(answer.text, 1000)
    if answer.ended_by:
        return f"the run reached nothing: {cause}"
    return f"the run reached nothing: {cause}. The model answered: “{said}”"


def _expects_a_price(settings: Settings, endpoint: Endpoint) -> bool:
    """A server on plain http is taken for the user's own, unless they have set a limit."""
    limits = set(settings.cost_limits) - {None}
    return bool(limits) and (
        endpoint.address.startswith("https:") or settings.cost_limits != Settings().cost_limits
    )
