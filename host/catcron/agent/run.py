"""One internal run, from its job to its outcome: a turn in its task's conversation."""

import functools
from dataclasses import replace

from catcron.agent import briefing, loop
from catcron.agent.chat import chat
from catcron.agent.recall import recall
from catcron.agent.steps import Steps
from catcron.agent.toolsets import Toolset
from catcron.agent.toolsets.built_in import every_tool
from catcron.agent.toolsets.built_in.tool import ToolContext
from catcron.agent.toolsets.gather import toolsets_for
from catcron.agent.toolsets.no_news import NOTHING_TO_REPORT, NoNews
from catcron.agent.turn import Turn
from catcron.models.connect import connect, rehearse
from catcron.models.endpoints import Endpoint, endpoint_for
from catcron.protocol.errors import CatcronError
from catcron.protocol.failures import Excused
from catcron.protocol.messages import Part, Text
from catcron.protocol.model_jobs import Prepare
from catcron.protocol.tasks import DEFAULT_MAX_ITERATIONS, Outcome
from catcron.protocol.work import RunJob
from catcron.retry import Deadline
from catcron.rpc.client import Client
from catcron.skills.parse import skills_for
from catcron.web.fetch import Reach
from catcron.web.pages import Access

# A worker serves the jobs of one module, and these need the same costly imports.
__all__ = ["chat", "prepare", "run"]

_UNPRICED = (
    "This model's price is unknown, so daily_cost_limit does not count it. "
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
        *(task.script_id, task.skills, skills_for(task.skills), steps),
        browser_acts=bool(task.browser_acts),
    )
    prompt: list[Part] = [Text(task.prompt if task.prompt and task.prompt.strip() else task.name)]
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
        toolsets=toolsets,
        max_calls=task.max_iterations or DEFAULT_MAX_ITERATIONS,
        deadline=deadline,
        server_searches=0 if has_own_search else context.server_searches,
    )
    if task.notify_on == "news":
        turn = replace(turn, toolsets=[NoNews(), *toolsets], ending_tools=[NOTHING_TO_REPORT])
    if task.output_schema is not None:
        from catcron.agent.output_schema import OutputSchema  # Costly, and seldom needed.

        schema = OutputSchema(task.output_schema)
        system = f"{turn.system}\n\n{schema.instructions()}"
        turn = replace(turn, system=system, objection=schema.objection)
    with connect(endpoint, deadline) as provider:
        if job.settings.daily_cost_limit is not None and provider.price is None:
            steps.note(_UNPRICED)
        answer = loop.perform(turn, provider, steps)
    if answer.ended_by:
        return Outcome("success", quiet=True)
    if task.output_schema is not None:
        return Outcome("success", result=answer.text, data=schema.data_in(answer.text))
    return Outcome("success", result=answer.as_markdown())
