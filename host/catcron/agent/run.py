"""One internal run, from its job to its outcome: a turn in its task's conversation."""

import functools

from catcron.agent import briefing, loop
from catcron.agent.recall import recall
from catcron.agent.toolsets.built_in import BuiltInTools
from catcron.agent.toolsets.built_in.tool import ToolContext
from catcron.agent.turn import Turn
from catcron.models.connect import connect
from catcron.models.endpoints import endpoint_for
from catcron.protocol.errors import CatcronError
from catcron.protocol.failures import Excused
from catcron.protocol.messages import Message, Part, Text, Thinking
from catcron.protocol.tasks import DEFAULT_MAX_ITERATIONS, Outcome, Usage
from catcron.protocol.work import RunJob, Step
from catcron.retry import Deadline
from catcron.rpc.client import Client
from catcron.skills.parse import skills_for
from catcron.web.fetch import Reach
from catcron.web.pages import Access


class _Steps:
    """A run's progress goes to the engine, which stores it and says when a budget is spent."""

    def __init__(self, engine: Client) -> None:
        self._engine = engine
        self._refusal: str | None = None

    def hear(self, delta: Text | Thinking) -> None:
        """Nobody watches a run as it is written."""

    def spend(self, usage: Usage) -> None:
        self._refusal = self._engine.ask(Step(usage=usage))

    def record(self, message: Message) -> None:
        self._refusal = self._engine.ask(Step(message))

    def refusal(self) -> str | None:
        return self._refusal


def run(job: RunJob, engine: Client, deadline: Deadline | None = None) -> Outcome:
    try:
        return _perform(engine, job, deadline or Deadline(job.deadline))
    except CatcronError as error:
        return Outcome("error", str(error), excused=isinstance(error, Excused))


def _perform(engine: Client, job: RunJob, deadline: Deadline) -> Outcome:
    task, settings = job.task, job.settings
    endpoint = endpoint_for(settings, task.model_id)
    web = Access(engine, Reach(job.browser_hosts, settings.allow_private_hosts), deadline)
    context = ToolContext(
        *(settings, endpoint.model, web, job.browser_hosts),
        *(task.script_id, task.skills, skills_for(task)),
    )
    prompt: list[Part] = [Text(task.prompt if task.prompt and task.prompt.strip() else task.name)]
    if job.report:
        prompt.append(Text(job.report))
    on_server = context.may_search and not endpoint.model.searxng_url
    turn = Turn(
        system=briefing.system_prompt(task, job.run, context),
        past=recall(job.past, functools.partial(briefing.time_of, task)),
        prompt=prompt,
        toolsets=[BuiltInTools(context)],
        max_calls=task.max_iterations or DEFAULT_MAX_ITERATIONS,
        deadline=deadline,
        server_searches=settings.web_search_max_uses if on_server else 0,
    )
    with connect(endpoint, deadline) as provider:
        answer = loop.perform(turn, provider, _Steps(engine))
    return Outcome("success", result=answer)
