"""The jobs of a model's worker. A run and a chat each word a turn, and read its answer."""

import functools
from typing import Any

from catcron.agent import briefing
from catcron.agent.answer import Answer
from catcron.agent.loop import Turn
from catcron.agent.recall import recall, recall_chat, retell
from catcron.agent.rendering import as_plain_text
from catcron.agent.toolsets.built_in import every_tool
from catcron.agent.toolsets.endings import REPORT_FAILURE, EndingTools
from catcron.agent.turn import take_turn
from catcron.models.connect import rehearse
from catcron.protocol.addresses import hide_addresses
from catcron.protocol.conversations import ErrorCode, TurnFailure
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.failures import Excused, Throttled, TooManyCalls
from catcron.protocol.jobs.models import Prepare
from catcron.protocol.jobs.turns import AskJob, ChatJob, RunJob
from catcron.protocol.messages import Message, Text
from catcron.protocol.reasons import Why, Words, clip_words, map_text, words_of
from catcron.protocol.tasks import Outcome
from catcron.retry import Deadline
from catcron.rpc.client import Client
from catcron.text import well_formed

# Enough of an answer for the start that a notification shows.
NOTIFIED_CHARACTERS = 2000


def prepare(job: Prepare, engine: Client) -> None:
    every_tool()
    rehearse(job.api)


def run(job: RunJob, engine: Client, deadline: Deadline | None = None) -> Outcome:
    task = job.task
    prompt = task.prompt if task.prompt and task.prompt.strip() else hide_addresses(task.name)
    wants_news = task.notify_on == "news"
    reminder = wants_news and "://" in prompt and briefing.IN_OWN_WORDS
    turn = Turn(
        system=briefing.for_run(task, job.run),
        past=recall(job.past, functools.partial(briefing.time_of, task)),
        prompt=[Text(text) for text in (prompt, job.input, job.report, reminder) if text],
        max_calls=job.max_calls,
        deadline=deadline or Deadline(job.deadline),
        toolsets=[EndingTools(may_be_quiet=wants_news)],
        is_unattended=True,
        follows_steps=bool(task.steps),
        names_a_page="://" in prompt and not job.report,
    )
    try:
        if task.output_schema is not None:
            from catcron.agent.schemas import OutputSchema  # Costly, and seldom needed.

            turn.schema = OutputSchema(task.output_schema)
        answer = take_turn(job, turn, engine)
    except CatcronError as error:
        return Outcome("error", words_of(error), excused=isinstance(error, Excused))
    if failure := _failure_in(answer):
        is_excused = all(isinstance(each, Excused) for each in answer.unreached)
        problem = map_text(failure, lambda text: well_formed(hide_addresses(text)))
        return Outcome("error", problem, excused=is_excused and bool(answer.unreached))
    if answer.ended_by:
        return Outcome("success", quiet=True)
    if turn.schema:
        return Outcome("success", result=answer.text, data=turn.schema.data_in(answer.text))
    result, plain = answer.as_markdown(), as_plain_text(answer.text[:NOTIFIED_CHARACTERS])
    has_markdown = plain and plain.split() != result.split()
    return Outcome("success", result=result, plain=plain if has_markdown else None)


def chat(job: ChatJob, engine: Client) -> str | TurnFailure:
    turn = Turn(
        system=briefing.for_chat(job.system, job.task),
        past=[*_runs_discussed(job), *recall_chat(job.history)],
        prompt=[Text(job.text)],
        max_calls=job.max_calls,
        deadline=Deadline(job.deadline),
    )
    try:
        return take_turn(job, turn, engine).as_markdown()
    except CatcronError as error:
        return TurnFailure.of(error.code, words_of(error), _error_code(error))


def ask(job: AskJob, engine: Client) -> dict[str, Any]:
    from catcron.agent.schemas import OutputSchema  # Costly, and seldom needed.

    turn = Turn(
        system=job.system,
        past=[],
        prompt=[Text(job.question)],
        max_calls=0,
        deadline=Deadline(job.deadline),
        schema=OutputSchema(job.schema),
    )
    return OutputSchema.data_in(take_turn(job, turn, engine).text)


def _failure_in(answer: Answer) -> Words | None:
    """Why a run failed although its model came to an end."""
    if answer.ended_by and answer.ended_by.name == REPORT_FAILURE.name:
        reason = str(answer.ended_by.arguments.get("reason") or "").strip()
        return reason or Why.failureUnexplained()
    if not answer.unreached:
        return None
    cause, said = clip_words(words_of(answer.unreached[0]), 300), clip(answer.text, 1000)
    if answer.ended_by:
        return Why.reachedNothing(cause)
    return Why.reachedNothingSaying(cause, said)


def _runs_discussed(job: ChatJob) -> list[Message]:
    if job.task is None:
        return []
    time_of = functools.partial(briefing.time_of, job.task)
    return retell(job.past[0], time_of) if len(job.past) == 1 else recall(job.past, time_of)


def _error_code(error: CatcronError) -> ErrorCode:
    if isinstance(error, TooManyCalls):
        return "max_iterations"
    if error.code in ("unauthorized", "keyring"):
        return "auth"
    is_spent = isinstance(error, Excused) and error.code == "limitExceeded"
    return "rate_limit" if is_spent or isinstance(error, Throttled) else "api_error"
