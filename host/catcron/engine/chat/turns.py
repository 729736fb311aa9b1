"""The turns under way: each has a worker, is held to a budget, and ends with its page."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from catcron.agent.chat_history import bounded
from catcron.engine.browser.context import Context
from catcron.engine.browser.tool_calls import call_in_page
from catcron.engine.runs.browsing import Browsing
from catcron.engine.runs.budgets import Budgets
from catcron.engine.runs.pool import Answers, Workers
from catcron.engine.runs.tool_answers import ToolAnswers
from catcron.engine.runs.warm_up import preparation_for
from catcron.protocol.conversations import (
    ChatJob,
    ChatMessage,
    ChatPiece,
    ChatStep,
    Chunk,
    Conversation,
    Said,
    TurnFailure,
)
from catcron.protocol.errors import CatcronError
from catcron.protocol.tasks import Task, Usage
from catcron.protocol.tools import OwnTool, UseOwnTool
from catcron.protocol.work import PastRun, with_note
from catcron.scripts import grants
from catcron.scripts.registry import Registry
from catcron.store.settings import SettingsFile
from catcron.store.tables import Store
from catcron.store.usage import Chatter
from catcron.tasks.clock import Clock

TURN_SECONDS = 600
# For each script, and for the user. Each has a process of its own.
MAX_TURNS_AT_ONCE = 4


@dataclass(eq=False, kw_only=True)
class Talk:
    """One turn, as it was asked for and as far as it has come."""

    page: Context
    turn_id: str
    conversation: Conversation
    history: list[ChatMessage]
    text: str
    # Whose budget it counts towards.
    spender: Task | Chatter
    runs: list[PastRun]
    tools: list[OwnTool] = field(default_factory=list)
    # Given if the reply is to stream.
    tell: Callable[[Chunk], None] | None = None
    # Given if the conversation is stored. Otherwise the caller gets its messages back.
    keep: Callable[[list[ChatMessage]], None] | None = None
    said: Said = field(default_factory=Said)


class Turns:
    def __init__(
        self,
        store: Store,
        clock: Clock,
        settings: SettingsFile,
        budgets: Budgets,
        workers: Workers,
        registry: Registry,
        browsing: Browsing,
        tools: ToolAnswers,
    ) -> None:
        self._store = store
        self._clock = clock
        self._settings = settings
        self._budgets = budgets
        self._workers = workers
        self._registry = registry
        self._browsing = browsing
        self._tools = tools
        self._under_way: dict[Talk, asyncio.Task[str | TurnFailure]] = {}

    async def take(self, talk: Talk) -> Said:
        self._admit(talk)
        work = self._under_way[talk] = asyncio.create_task(self._perform(talk))
        try:
            ending = await talk.page.while_open(work)
        except CatcronError:
            ending = TurnFailure("disconnected", "the turn was stopped")
        finally:
            self._under_way.pop(talk, None)
        if isinstance(ending, str):
            talk.said.content = ending
        else:
            talk.said.failure = ending
        talk.said.messages = [] if talk.keep else talk.history
        return talk.said

    def is_busy(self, script_id: str | None, chat_id: str) -> bool:
        return any(talk.keep and talk.conversation.id == chat_id for talk in self._of(script_id))

    def require_idle(self, script_id: str | None, chat_id: str) -> None:
        if self.is_busy(script_id, chat_id):
            raise CatcronError("conflict", "the conversation is still answering: wait for that")

    def stop(self, script_id: str | None, is_meant: Callable[[Talk], bool]) -> None:
        for talk in filter(is_meant, self._of(script_id)):
            self._under_way.pop(talk).cancel()

    def _of(self, script_id: str | None) -> list[Talk]:
        return [talk for talk in self._under_way if talk.page.script_id == script_id]

    def _admit(self, talk: Talk) -> None:
        if talk.keep:
            self.require_idle(talk.page.script_id, talk.conversation.id)
        if len(self._of(talk.page.script_id)) >= MAX_TURNS_AT_ONCE:
            raise CatcronError(
                "limitExceeded", f"{MAX_TURNS_AT_ONCE} replies are being written: wait for one"
            )

    async def _perform(self, talk: Talk) -> str | TurnFailure:
        if reason := self._refusal(talk):
            return TurnFailure("limitExceeded", reason, "rate_limit")
        try:
            job = self._job_for(talk)
            with self._tools.for_skills(job.script_id) as of_skills:
                answers: Answers = {
                    **of_skills,
                    **self._browsing.reading(job.browser_hosts),
                    UseOwnTool: lambda use: call_in_page(talk.page, use, turn_id=talk.turn_id),
                    ChatPiece: lambda piece: talk.tell(piece.chunk) if talk.tell else None,
                    ChatStep: lambda step: self._store_step(talk, step),
                }
                preparation = preparation_for(job.settings, job.conversation.model_id)
                return await self._workers.run(job, TURN_SECONDS, answers, preparation)
        except OSError as error:
            return TurnFailure("internal", str(error))
        except CatcronError as error:
            if error.code != "timeout":
                return TurnFailure(error.code, str(error))
            late = f"the turn took over {TURN_SECONDS} s"
            in_tool = bool(talk.history and talk.history[-1].tool_calls)
            return TurnFailure("timeout", late, "tool_timeout" if in_tool else "api_error")

    def _job_for(self, talk: Talk) -> ChatJob:
        script_id = talk.page.script_id
        return ChatJob(
            *(talk.conversation, talk.history, talk.text, talk.tools, talk.tell is not None),
            settings=self._settings.current(),
            script_id=script_id,
            browser_hosts=grants.browser_hosts(self._registry.find(script_id)),
            deadline=self._clock.steady() + TURN_SECONDS,
            task=talk.spender if isinstance(talk.spender, Task) else None,
            runs=talk.runs,
        )

    def _store_step(self, talk: Talk, step: ChatStep) -> str | None:
        said = talk.said
        said.usage += step.usage
        if step.note:
            said.notes = with_note(said.notes, step.note, once=True)
        for row in step.messages:
            said.thinking = "\n\n".join(filter(None, [said.thinking, row.thinking]))
            said.tool_calls += row.tool_calls
        database = self._store.database
        if error := database.write_or_owe(lambda: self._budgets.spend(talk.spender, step.usage)):
            return str(error)
        if step.messages:
            talk.history = bounded(talk.history + step.messages)
            # A conversation that was deleted has had its turn stopped, and must not come back.
            if talk.keep and talk in self._under_way and not self._why_gone(talk):
                talk.keep(talk.history)
        return self._refusal(talk, step.streaming)

    def _refusal(self, talk: Talk, streaming: Usage | None = None) -> str | None:
        return self._why_gone(talk) or self._budgets.refusal(talk.spender, streaming)

    def _why_gone(self, talk: Talk) -> str | None:
        if isinstance(talk.spender, Task) and not self._store.tasks.get(talk.spender.id):
            return "the task was removed"
        if talk.page.script_id is None:
            return None
        script = self._registry.find(talk.page.script_id)
        if script and script.enabled and grants.CONVERSATION in script.grants:
            return None
        return "the script may no longer talk to a model"
