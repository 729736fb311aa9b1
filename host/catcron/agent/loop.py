"""Asking the model and running its tools, until it has answered or must be stopped."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from catcron.agent import window
from catcron.agent.answer import Answer
from catcron.agent.progress import Progress
from catcron.agent.recall import plainer_forms
from catcron.agent.toolbox import Toolbox, failed
from catcron.agent.toolsets import Toolset
from catcron.agent.toolsets.endings import ANSWER_TOOL, NOTHING_TO_REPORT, REPORT_FAILURE
from catcron.agent.turn_messages import TurnMessages
from catcron.models.exchange import Question, Reply, Stop
from catcron.models.provider import Provider
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.failures import Rejected, TooManyCalls
from catcron.protocol.messages import Message, Part, Text, ToolCall, calls_to_run, of_kind
from catcron.protocol.reasons import Why, Words
from catcron.retry import Deadline, persist

if TYPE_CHECKING:
    from catcron.agent.schemas import OutputSchema

MAX_PAUSES = 10
MAX_CORRECTIONS = 2
_NUDGE = "You ended without an answer. Give it now, or say what stopped you."
_CALL_AS_TEXT = (
    "You wrote a call to {tool} as text, so it was not run. Make it as a real tool call, or call "
    "report_failure."
)
_NOT_ACTED = (
    "Nothing has been clicked. If the task needs a click, call browser_click now with the name "
    "of the right button."
)
_NOT_READ = "You have not read the task's address. If it must be read, call {tool} now."
_BAD_ENDINGS: dict[Stop, Words] = {
    "length": Why.maxTokensReached(),
    "window": Why.windowOutgrown(),
    "refusal": Why.modelRefused(),
    "schema": "the model could not write a reply that fits a tool's schema",
}


@dataclass(kw_only=True)
class Turn:
    """A prompt, and all that the model may do until it has answered."""

    system: str
    # Valid as they stand: each call has its result. `recall` makes them so.
    past: list[Message]
    prompt: list[Part]
    max_calls: int
    deadline: Deadline
    toolsets: Sequence[Toolset] = ()
    # How many searches the model's own server may run.
    server_searches: int = 0
    schema: "OutputSchema | None" = None
    # Nobody reads the answer before it counts, so a tool call written into it is a failure.
    is_unattended: bool = False
    follows_steps: bool = False
    # Its prompt has an address, and nothing has been read for it beforehand.
    names_a_page: bool = False
    # Whether an answer would now come before the job in the browser has been done.
    owes_action: Callable[[], bool] = lambda: False


class Loop:
    def __init__(self, turn: Turn, provider: Provider, progress: Progress) -> None:
        self._turn = turn
        self._system = turn.system + (f"\n\n{turn.schema.instructions()}" if turn.schema else "")
        self._provider = provider
        self._progress = progress
        self._messages = TurnMessages(turn.past, turn.server_searches, progress)
        self._toolbox = Toolbox(turn.toolsets)
        self._calls = self._pauses = self._corrections = 0
        self._was_nudged = self._was_reminded = self._is_correcting = False
        # The tool whose call the model wrote as text, and was told so.
        self._written_call: str | None = None

    def finish(self) -> Answer:
        self._messages.say(self._turn.prompt)
        reply = self._first_reply()
        while (answer := self._act_on(reply)) is None:
            self._messages.limit_searches(is_paused=reply.stop == "pause")
            reply = self._next_reply()
        return replace(answer, unreached=self._toolbox.unreached)

    def _first_reply(self) -> Reply:
        """If the server rejects the history, send it in a plainer form, and at last without."""
        forms, note = plainer_forms(self._messages.past), None
        while True:
            try:
                reply = self._next_reply()
            except Rejected as error:
                if (form := next(forms, None)) is None:
                    raise
                self._messages.past, loss = form
                note = f"{loss}, because {error}."
            else:
                if note:
                    self._progress.note(note)
                return reply

    def _next_reply(self) -> Reply:
        return persist(self._ask, self._turn.deadline, self._progress.retry)

    def _ask(self) -> Reply:
        return self._provider.ask(self._question, self._progress)

    def _question(self) -> Question:
        self._progress.check_may_continue()
        frame, messages = self._frame(), self._messages

        def fitted() -> Question:
            model = self._provider.model
            return window.fit(frame, messages.past, messages.present, model, self._progress)

        question = fitted()
        if messages.withdraw_stale_thinking(question):
            question = fitted()
        messages.last_asked = question
        return question

    def _frame(self) -> Question:
        """The question without its messages."""
        tools, schema = self._toolbox.specs(), self._turn.schema
        # An API refuses a request in which its own search and a tool share the name.
        has_own_search = any(tool.name == "web_search" for tool in tools)
        frame = Question(
            self._system, [], tools, 0 if has_own_search else self._messages.searches_allowed
        )
        if not (schema and (self._is_correcting or not tools)):
            return frame
        if self._corrections < MAX_CORRECTIONS:
            return replace(frame, answer_schema=schema.whole)
        # This server has ignored the schema. Most can still hold a tool's arguments to one.
        endings = [tool for tool in tools if tool.name == REPORT_FAILURE.name]
        return replace(frame, tools=[schema.as_tool(), *endings], searches=0, must_call=True)

    def _act_on(self, reply: Reply) -> Answer | None:
        """None while there is more to ask."""
        calls = calls_to_run(reply.parts)
        self._toolbox.count_server_calls(reply.parts)
        if self._is_correcting and (given := [it for it in calls if it.name == ANSWER_TOOL]):
            written = given[0].malformed or json.dumps(given[0].arguments, ensure_ascii=False)
            reply, calls = (
                Reply([Text(written)], "end" if reply.stop == "calls" else reply.stop, ""),
                [],
            )
        if calls:
            self._is_correcting = False
        if reply.stop == "calls" and calls:
            self._messages.add_reply(reply.parts)
            return self._run_tools(calls)
        # With any other reason, the model may not have finished its calls.
        kept = [part for part in reply.parts if part not in calls]
        self._messages.add_reply([] if reply.stop == "refusal" else kept)
        if reply.stop == "pause":
            self._pauses += 1
            if self._pauses > MAX_PAUSES:
                raise CatcronError("limitExceeded", f"the model paused over {MAX_PAUSES} times")
            return None
        if reply.stop == "end" and not calls:
            return self._accept(self._messages.answer())
        details = f"{clip(reply.reason)}, {len(calls)} tool calls"
        unexpected = f"the model stopped unexpectedly ({details})"
        raise CatcronError("internal", _BAD_ENDINGS.get(reply.stop, unexpected))

    def _accept(self, answer: Answer) -> Answer | None:
        if not answer.text:
            if self._was_nudged:
                raise Why.noAnswer.error()
            self._was_nudged = True
            self._messages.say([Text(_NUDGE)])
            return None
        if self._turn.is_unattended and self._corrects_written_call(answer.text):
            return None
        if reminder := self._reminder(answer):
            self._was_reminded = True
            self._messages.say([Text(reminder)])
            return None
        if not (schema := self._turn.schema):
            return answer
        if not (objection := schema.objection(answer.text)):
            if self._is_correcting and self._turn.is_unattended:
                schema.refuse_inventions(answer.text, self._messages.grounds())
            return answer
        if self._corrections == MAX_CORRECTIONS:
            raise Why.stillWrong.error(MAX_CORRECTIONS, objection)
        self._corrections, self._is_correcting = self._corrections + 1, True
        how = "as one JSON object" if self._corrections == 1 else f"by calling {ANSWER_TOOL}"
        # A small model takes a parser's complaint about plain words for a failure of the task.
        why = f", because {objection}" if "{" in answer.text else "."
        self._messages.say([Text(f"Give the whole answer again {how}{why}")])
        return None

    def _reminder(self, answer: Answer) -> str | None:
        """Once, for a model that answers before it has done anything."""
        if self._turn.owes_action() and not self._toolbox.unreached:
            if self._was_reminded:
                raise Why.neverActed.error(answer.text)
            return _NOT_ACTED
        if not self._is_blind():
            return None
        if self._was_reminded:
            self._progress.note(Why.neverRead())
            return None
        offered = {tool.name for tool in self._toolbox.specs()}
        return _NOT_READ.format(tool="browser_read" if "browser_read" in offered else "web_fetch")

    def _is_blind(self) -> bool:
        """It has a page to read, and has called no tool."""
        calls = of_kind(self._messages.parts(), ToolCall)
        has_page = self._turn.names_a_page or self._turn.owes_action()
        return has_page and all(call.name == NOTHING_TO_REPORT.name for call in calls)

    def _corrects_written_call(self, answer: str) -> bool:
        """The model is told once. After that it must make the call, and write no other."""
        written = self._toolbox.called_as_text(answer)
        if self._written_call is None:
            if written:
                self._written_call = written
                self._messages.say([Text(_CALL_AS_TEXT.format(tool=written))])
            return bool(written)
        called = {call.name for call in calls_to_run(self._messages.parts())}
        if written or self._written_call not in called:
            raise Why.callAsText.error(written or self._written_call)
        return False

    def _run_tools(self, calls: list[ToolCall]) -> Answer | None:
        results, stop = [], None
        # A lone call that ends the turn is an answer, so no limit refuses it.
        is_ending = len(calls) == 1 and self._toolbox.ends_turn(calls[0]) and not calls[0].malformed
        if is_ending and calls[0].name == NOTHING_TO_REPORT.name and self._is_blind():
            if self._was_reminded:
                raise Why.quietUnread.error()
            self._was_reminded = True
            self._messages.say([failed(calls[0], "Not run: read the task's page first.")])
            return None
        for call in calls:
            try:
                if not is_ending:
                    self._admit_call()
            except CatcronError as error:
                stop = error
                results.append(failed(call, Why.notRun(error).text))
            else:
                is_early = self._toolbox.ends_turn(call) and len(calls) > 1
                early = "Not run: read the other results first, and then call this alone."
                results.append(failed(call, early) if is_early else self._toolbox.use(call))
        self._messages.say(results)
        if stop:
            raise stop
        return Answer("", ended_by=calls[0]) if is_ending else None

    def _admit_call(self) -> None:
        self._progress.check_may_continue()
        if self._calls == (most := self._turn.max_calls):
            raise TooManyCalls("limitExceeded", Why.tooManyCalls(most))
        self._calls += 1
