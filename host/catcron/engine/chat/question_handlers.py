"""The user's questions about a run. Nothing of them is stored but what they cost."""

from catcron.agent.chat_history import bounded
from catcron.engine.browser.context import Context
from catcron.engine.chat.conversations import about
from catcron.engine.chat.turns import ChatTurn, Turns
from catcron.engine.workers.markdown import render
from catcron.engine.workers.pool import Workers
from catcron.protocol.browser.events import ReplyPiece
from catcron.protocol.conversations import ChatId, ChatMessage, History
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.turns import PastRun
from catcron.protocol.reasons import Why, Words
from catcron.protocol.structs import ById, Data
from catcron.protocol.tasks import Prompt, Usage
from catcron.store.runs import RunTable
from catcron.tasks.callers import USER
from catcron.tasks.catalog import Catalog


class RunQuestion(ById):
    question: Prompt
    # With one, the reply streams, and can be stopped.
    turn_id: ChatId | None = None
    # From the last answer, for a question that follows it.
    messages: History = []
    html: bool = False


class RunReply(Data):
    content: str
    usage: Usage
    notes: list[str]
    note_reasons: list[Words]
    messages: list[ChatMessage]
    html: str | None = None


async def ask(
    params: RunQuestion,
    page: Context,
    runs: RunTable,
    catalog: Catalog,
    turns: Turns,
    workers: Workers,
) -> RunReply:
    if not params.question.strip():
        raise CatcronError("invalidParams", "question: it is empty")
    if (run := runs.get(params.id)) is None:
        raise Why.noRun.error(params.id, at="id")
    if not run.conversation_id or run.status not in ("success", "error"):
        raise Why.cannotBeAsked.error()
    task = catalog.require(USER, run.task_id).task
    turn = ChatTurn(
        page=page,
        turn_id=params.turn_id or "",
        conversation=about(task),
        history=bounded(params.messages),
        text=params.question,
        spender=task,
        runs=[PastRun(run, runs.transcript(run.id))],
    )
    if params.turn_id:
        turn.tell = lambda chunk: page.connection.notify(ReplyPiece(turn.turn_id, chunk))
    result = await turns.take(turn)
    if result.failure:
        raise CatcronError(result.failure.code, result.failure.reason or result.failure.message)
    html = await render(workers, result.content) if params.html else None
    return RunReply(
        result.content, result.usage, result.notes, result.note_reasons, result.messages, html
    )
