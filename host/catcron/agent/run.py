"""One internal run, from its job to its outcome."""

import contextlib
import functools

from catcron.agent import briefing
from catcron.agent.conversation import Conversation
from catcron.agent.recall import recall
from catcron.agent.toolbox import RunContext
from catcron.models.blocks import text_block
from catcron.models.endpoints import endpoint_for
from catcron.models.keys import key_for_run
from catcron.protocol.errors import CatcronError
from catcron.protocol.failures import Excused
from catcron.protocol.tasks import Outcome
from catcron.protocol.work import RunJob
from catcron.retry import Deadline
from catcron.rpc.client import Client
from catcron.skills.parse import skills_for
from catcron.web import watch


def run(job: RunJob, engine: Client, deadline: Deadline | None = None) -> Outcome:
    try:
        return _perform(engine, job, deadline or Deadline(job.deadline))
    except CatcronError as error:
        return Outcome("error", str(error), excused=isinstance(error, Excused))


def _perform(engine: Client, job: RunJob, deadline: Deadline) -> Outcome:
    task, watched = job.task, None
    endpoint = endpoint_for(job.settings, task.model_id)
    context = RunContext(engine, job, deadline, endpoint.model, skills_for(task))
    prompt = [text_block(task.prompt if task.prompt and task.prompt.strip() else task.name)]
    if task.watch:
        watched = watch.read(context.web, task.watch)
        if watched == job.watched:
            return Outcome("skipped", "the watched page is unchanged")
        prompt.append(text_block(watch.report(task.watch, job.watched, watched)))
    key = key_for_run(endpoint, deadline.seconds_left())

    # The SDK takes seconds to import, which an unchanged page should not cost.
    from catcron.agent.loop import Loop
    from catcron.models.messages_api import Provider

    conversation = Conversation(engine, recall(job.past, functools.partial(briefing.time_of, task)))
    conversation.add("user", prompt)
    with contextlib.closing(Provider(endpoint, key, deadline)) as provider:
        Loop(context, provider, conversation, briefing.system_prompt(context)).finish()
    return Outcome("success", result=conversation.answer(), watched=watched)
