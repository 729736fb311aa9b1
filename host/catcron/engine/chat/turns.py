"""The turns of conversations: a script has few at once, and each ends with its page."""

import asyncio
import itertools
import os
from collections.abc import Callable
from dataclasses import dataclass, field

from msgspec.structs import replace

from catcron.agent.chat_history import bounded, rows_of
from catcron.engine.browser.context import Context
from catcron.engine.browser.tool_calls import call_in_page
from catcron.engine.models.browsing import Browsing
from catcron.engine.models.supervisor import Supervisor
from catcron.engine.models.tool_answers import ToolAnswers
from catcron.engine.scripts.passwords import Passwords
from catcron.engine.workers.pool import Answers
from catcron.protocol.conversations import (
    DEFAULT_CHAT_ITERATIONS,
    ChatMessage,
    Chunk,
    Conversation,
    TurnFailure,
    TurnResult,
)
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.turns import ChatJob, PastRun, ReplyDelta, TurnUpdate, add_note
from catcron.protocol.messages import Thinking
from catcron.protocol.reasons import Why, Words, words_of
from catcron.protocol.tasks import Task, Usage
from catcron.protocol.tools import OwnTool, UseOwnTool
from catcron.scripts import grants
from catcron.scripts.registry import Registry
from catcron.store.folder_names import USER_FOLDER
from catcron.store.settings import SettingsFile
from catcron.store.usage import ChatAccount
from catcron.tasks.clock import Clock
from catcron.text import unfenced

TURN_SECONDS = 600
# For each script, and for the user. Each has a process of its own.
MAX_TURNS_AT_ONCE = 4


@dataclass(eq=False, kw_only=True)
class ChatTurn:
    """One turn, as it was asked for."""

    page: Context
    turn_id: str
    conversation: Conversation
    history: list[ChatMessage]
    text: str
    # Whose budget it counts towards.
    spender: Task | ChatAccount
    runs: list[PastRun]
    tools: list[OwnTool] = field(default_factory=list)
    # Given if the reply is to stream.
    tell: Callable[[Chunk], None] | None = None
    # Given if the conversation is stored. Otherwise the caller gets its messages back.
    keep: Callable[[list[ChatMessage]], None] | None = None


class _ChatJournal:
    """A turn's progress as scripts see it: chunks, messages and the result."""

    def __init__(self, turn: ChatTurn, clock: Clock, refusal: Callable[[], Words | None]) -> None:
        self.spender = turn.spender
        self.refusal = refusal
        self.result = TurnResult(messages=turn.history)
        self._keep = turn.keep
        self._tell = turn.tell or (lambda chunk: None)
        self._clock = clock
        self._ids = map(f"{os.urandom(6).hex()}-{{}}".format, itertools.count())
        self._has_prompt = False
        self._reply_usage = Usage()
        # A blank line, between the words before a tool call and those after it.
        self._gap = ""

    def stream(self, delta: ReplyDelta) -> None:
        if isinstance(delta.part, Thinking):
            self._tell(Chunk("thinking_delta", delta.part.text))
        else:
            self._tell(Chunk("content_delta", self._gap + delta.part.text))
            self._gap = ""

    def add(self, update: TurnUpdate) -> None:
        result = self.result
        result.usage += update.usage
        self._reply_usage += update.usage
        add_note(result, update.note)
        if update.message:
            rows = rows_of(update.message, self._ids, self._clock.now())
            # The loop's own reminders are not the user's words.
            rows = [row for row in rows if row.role != "user" or not self._has_prompt]
            self._has_prompt = True
            if update.message.role == "assistant":
                self._add_reply(rows[0])
            answers = {row.tool_call_id: unfenced(row.content) for row in rows}
            result.tool_calls = [
                replace(call, result=answers.get(call.id, call.result))
                for call in result.tool_calls
            ]
            result.messages = bounded(result.messages + rows)

    def save(self, update: TurnUpdate) -> None:
        # A conversation that was deleted has had its turn stopped, and must not come back.
        if self._keep and update.message and not self.refusal():
            self._keep(self.result.messages)

    def _add_reply(self, reply: ChatMessage) -> None:
        reply.usage, self._reply_usage = self._reply_usage, Usage()
        self.result.thinking = "\n\n".join(filter(None, [self.result.thinking, reply.thinking]))
        self.result.tool_calls += reply.tool_calls
        for call in reply.tool_calls:
            self._tell(Chunk("tool_call", tool_call=call))
            self._gap = "\n\n" if reply.content else self._gap


@dataclass
class Turns:
    clock: Clock
    settings: SettingsFile
    supervisor: Supervisor
    registry: Registry
    browsing: Browsing
    tools: ToolAnswers
    passwords: Passwords

    def __post_init__(self) -> None:
        self._under_way: dict[ChatTurn, asyncio.Task[str | TurnFailure]] = {}

    async def take(self, turn: ChatTurn) -> TurnResult:
        self._admit(turn)
        journal = _ChatJournal(turn, self.clock, lambda: self._why_stopped(turn))
        work = self._under_way[turn] = asyncio.create_task(self._perform(turn, journal))
        try:
            ending = await turn.page.while_open(work)
        except CatcronError:
            ending = TurnFailure.of("disconnected", Why.turnStopped())
        finally:
            self._under_way.pop(turn, None)
        result = journal.result
        if isinstance(ending, str):
            result.content = ending
        else:
            result.failure = ending
        result.messages = [] if turn.keep else result.messages
        return result

    def require_idle(self, script_id: str | None, chat_id: str) -> None:
        if any(turn.keep and turn.conversation.id == chat_id for turn in self._of(script_id)):
            raise Why.stillAnswering.error()

    def stop(self, script_id: str | None, is_meant: Callable[[ChatTurn], bool]) -> None:
        for turn in filter(is_meant, self._of(script_id)):
            self._under_way.pop(turn).cancel()

    def _of(self, script_id: str | None) -> list[ChatTurn]:
        return [turn for turn in self._under_way if turn.page.script_id == script_id]

    def _admit(self, turn: ChatTurn) -> None:
        if turn.keep:
            self.require_idle(turn.page.script_id, turn.conversation.id)
        if len(self._of(turn.page.script_id)) >= MAX_TURNS_AT_ONCE:
            raise Why.tooManyTurns.error(MAX_TURNS_AT_ONCE)

    async def _perform(self, turn: ChatTurn, journal: _ChatJournal) -> str | TurnFailure:
        if reason := journal.refusal() or self.supervisor.refusal(turn.spender):
            return TurnFailure.of("limitExceeded", reason, "rate_limit")
        try:
            await self.passwords.read(turn.page.script_id)  # To hide them in what its tools say.
            job = self._job_for(turn)
            with self.tools.for_skills(turn.page.script_id, job.folder) as of_skills:
                answers: Answers = {
                    **of_skills,
                    **self.browsing.reading(job.browser_hosts),
                    UseOwnTool: lambda use: call_in_page(turn.page, use, turn_id=turn.turn_id),
                    ReplyDelta: journal.stream,
                }
                return await self.supervisor.perform(job, journal, answers, TURN_SECONDS)
        except OSError as error:
            return TurnFailure.of("internal", str(error))
        except CatcronError as error:
            if error.code != "timeout":
                return TurnFailure.of(error.code, words_of(error))
            late = Why.turnTimedOut(TURN_SECONDS)
            in_tool = any(row.tool_calls for row in journal.result.messages[-1:])
            return TurnFailure.of("timeout", late, "tool_timeout" if in_tool else "api_error")

    def _job_for(self, turn: ChatTurn) -> ChatJob:
        conversation, script_id = turn.conversation, turn.page.script_id
        return ChatJob(
            settings=self.settings.current(),
            model_id=conversation.model_id,
            deadline=self.clock.steady() + TURN_SECONDS,
            max_calls=conversation.max_iterations or DEFAULT_CHAT_ITERATIONS,
            folder=script_id or USER_FOLDER,
            browser_hosts=grants.browser_hosts(self.registry.find(script_id)),
            skills=conversation.skills,
            tools=turn.tools,
            own_tools_only=conversation.own_tools_only,
            streams=turn.tell is not None,
            past=turn.runs,
            system=conversation.system,
            history=turn.history,
            text=turn.text,
            task=turn.spender if isinstance(turn.spender, Task) else None,
        )

    def _why_stopped(self, turn: ChatTurn) -> Words | None:
        if turn not in self._under_way:
            return Why.turnStopped()
        if turn.page.script_id is None:
            return None
        script = self.registry.find(turn.page.script_id)
        if script and script.enabled and grants.CONVERSATION in script.grants:
            return None
        return "the script may no longer talk to a model"
