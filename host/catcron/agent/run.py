"""One internal run, from its job to its outcome."""

import contextlib
import functools

from catcron.agent import briefing, watch
from catcron.agent.blocks import text_block
from catcron.agent.conversation import Conversation
from catcron.agent.endpoints import endpoint_for
from catcron.agent.failures import Excused
from catcron.agent.keys import key_for_run
from catcron.agent.patience import Deadline
from catcron.agent.recall import recall
from catcron.agent.skills import skills_for
from catcron.agent.toolbox import RunContext
from catcron.protocol.client import Client
from catcron.protocol.errors import CatcronError
from catcron.protocol.tasks import Outcome
from catcron.protocol.work import RunJob


def run(engine: Client, params: RunJob, deadline: Deadline | None = None) -> Outcome:
    try:
        return _perform(engine, params, deadline or Deadline(params.deadline))
    except CatcronError as error:
        return Outcome("error", str(error), excused=isinstance(error, Excused))


def _perform(engine: Client, job: RunJob, deadline: Deadline) -> Outcome:
    task, watched = job.task, None
    endpoint = endpoint_for(job.settings, task.model_id)
    context = RunContext(engine, job, deadline, endpoint.model, skills_for(task))
    prompt = [text_block(task.prompt if task.prompt and task.prompt.strip() else task.name)]
    if task.watch:
        watched = watch.read(context, task.watch)
        if watched == job.watched:
            return Outcome("skipped", "the watched page is unchanged")
        prompt.append(text_block(watch.report(task.watch, job.watched, watched)))
    key = key_for_run(endpoint, deadline.seconds_left())

    # The SDK takes seconds to import, which an unchanged page should not cost.
    from catcron.agent.loop import Loop
    from catcron.agent.provider import Provider

    conversation = Conversation(engine, recall(job.past, functools.partial(briefing.time_of, task)))
    conversation.add("user", prompt)
    with contextlib.closing(Provider(endpoint, key, deadline)) as provider:
        Loop(context, provider, conversation, briefing.system_prompt(context)).finish()
    return Outcome("success", result=conversation.answer(), watched=watched)
