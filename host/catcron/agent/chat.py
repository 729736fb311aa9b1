"""One turn of a script's conversation, or one question about a run."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from catcron.agent import briefing, loop
from catcron.agent.chat_steps import ChatSteps
from catcron.agent.recall import recall, recall_chat, retell
from catcron.agent.toolsets.built_in.tool import ToolContext
from catcron.agent.toolsets.gather import own_toolsets, toolsets_for
from catcron.agent.turn import Turn
from catcron.models.connect import connect
from catcron.models.endpoints import endpoint_for
from catcron.protocol.conversations import DEFAULT_CHAT_ITERATIONS, ChatJob, ErrorCode, TurnFailure
from catcron.protocol.errors import CatcronError
from catcron.protocol.failures import Excused, Throttled, TooManyCalls
from catcron.protocol.messages import Message, Text
from catcron.protocol.models import Model
from catcron.retry import Deadline
from catcron.rpc.client import Client
from catcron.skills.parse import skills_for
from catcron.store.folder_names import USER_FOLDER
from catcron.web.fetch import Reach
from catcron.web.pages import Access


def chat(job: ChatJob, engine: Client) -> str | TurnFailure:
    steps = ChatSteps(engine, job.streams)
    try:
        endpoint = endpoint_for(job.settings, job.conversation.model_id)
        with (
            _turn_for(job, engine, endpoint.model, steps) as turn,
            connect(endpoint, turn.deadline) as provider,
        ):
            answer = loop.perform(turn, provider, steps)
    except CatcronError as error:
        return TurnFailure(error.code, str(error), _kind_of(error))
    if links := answer.as_markdown().removeprefix(answer.text):
        steps.hear(Text(links))
    return answer.as_markdown()


@contextmanager
def _turn_for(job: ChatJob, engine: Client, model: Model, steps: ChatSteps) -> Iterator[Turn]:
    conversation, deadline = job.conversation, Deadline(job.deadline)
    turn = Turn(
        system=briefing.for_chat(conversation.system, job.task),
        past=[*_runs(job), *recall_chat(job.history)],
        prompt=[Text(job.text)],
        toolsets=[],
        max_calls=conversation.max_iterations or DEFAULT_CHAT_ITERATIONS,
        deadline=deadline,
    )
    if conversation.own_tools_only:
        yield replace(turn, toolsets=own_toolsets(job.tools, engine, deadline))
        return
    web = Access(engine, Reach(job.browser_hosts, job.settings.allow_private_hosts), deadline)
    folder = job.script_id or USER_FOLDER
    context = ToolContext(
        *(job.settings, model, web, job.browser_hosts),
        *(folder, conversation.skills, skills_for(conversation.skills), steps),
    )
    context.require_search()
    system = "\n\n".join([turn.system, *briefing.about_tools(context)])
    with toolsets_for(context, engine, deadline, job.tools) as toolsets:
        searches = context.server_searches
        yield replace(turn, system=system, toolsets=toolsets, server_searches=searches)


def _runs(job: ChatJob) -> list[Message]:
    if job.task is None:
        return []
    time_of = functools.partial(briefing.time_of, job.task)
    return retell(job.runs[0], time_of) if len(job.runs) == 1 else recall(job.runs, time_of)


def _kind_of(error: CatcronError) -> ErrorCode:
    if isinstance(error, TooManyCalls):
        return "max_iterations"
    if error.code in ("unauthorized", "keyring"):
        return "auth"
    is_spent = isinstance(error, Excused) and error.code == "limitExceeded"
    return "rate_limit" if is_spent or isinstance(error, Throttled) else "api_error"
