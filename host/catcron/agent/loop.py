"""Asking the model and running its tools, until it has answered or must be stopped."""

from catcron.agent.conversation import Conversation
from catcron.agent.server_search import ServerSearch
from catcron.agent.toolbox import Toolbox, failed
from catcron.agent.turn import Progress, Turn
from catcron.models.exchange import Question, Reply, Stop
from catcron.models.provider import Provider
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.failures import Excused, Rejected
from catcron.protocol.messages import ToolCall, calls_to_run
from catcron.retry import persist

MAX_PAUSES = 10
_BAD_ENDINGS: dict[Stop, str] = {
    "length": "the reply was cut off at the model's max_tokens, which the settings can raise",
    "window": "the run outgrew the model's context window",
    "refusal": "the model refused the task",
    "schema": "the model could not write a reply that fits a tool's schema",
}


def perform(turn: Turn, provider: Provider, progress: Progress) -> str | None:
    """The model's answer."""
    return _Loop(turn, provider, progress).finish()


class _Loop:
    def __init__(self, turn: Turn, provider: Provider, progress: Progress) -> None:
        self._turn = turn
        self._provider = provider
        self._progress = progress
        self._conversation = Conversation(turn.past, progress)
        self._toolbox = Toolbox(turn.toolsets)
        self._search = ServerSearch(turn.server_searches)
        self._calls = self._pauses = 0

    def finish(self) -> str | None:
        self._conversation.add("user", self._turn.prompt)
        reply = self._first_reply()
        while self._act_on(reply):
            self._search.count(self._conversation, is_paused=reply.stop == "pause")
            reply = self._next_reply()
        return self._conversation.answer()

    def _first_reply(self) -> Reply:
        try:
            return self._next_reply()
        except Rejected:
            if not self._conversation.past:
                raise
        # Earlier turns may be too much for this model, and must not block every later one.
        self._conversation.past = []
        return self._next_reply()

    def _next_reply(self) -> Reply:
        return persist(self._ask, self._turn.deadline)

    def _ask(self) -> Reply:
        self._check_budget()
        messages = self._conversation.to_send()
        question = Question(self._turn.system, messages, self._toolbox.specs, self._search.allowed)
        return self._provider.ask(question, self._progress)

    def _act_on(self, reply: Reply) -> bool:
        """Whether there is more to ask."""
        calls = calls_to_run(reply.parts)
        if reply.stop == "calls" and calls:
            self._conversation.add("assistant", reply.parts)
            self._run_tools(calls)
            return True
        # With any other reason, the model may not have finished its calls.
        kept = [part for part in reply.parts if part not in calls]
        self._conversation.add("assistant", [] if reply.stop == "refusal" else kept)
        if reply.stop == "pause":
            self._pauses += 1
            if self._pauses > MAX_PAUSES:
                raise CatcronError("limitExceeded", f"the model paused over {MAX_PAUSES} times")
            return True
        if reply.stop == "end" and not calls:
            return False
        details = f"{clip(reply.reason)}, {len(calls)} tool calls"
        unexpected = f"the model stopped unexpectedly ({details})"
        raise CatcronError("internal", _BAD_ENDINGS.get(reply.stop, unexpected))

    def _run_tools(self, calls: list[ToolCall]) -> None:
        results, stop = [], None
        for call in calls:
            try:
                self._admit_call()
            except CatcronError as error:
                stop = error
                results.append(failed(call, f"Not run: {error}"))
            else:
                results.append(self._toolbox.use(call))
        self._conversation.add("user", results)
        if stop:
            raise stop

    def _admit_call(self) -> None:
        self._check_budget()
        if self._calls == (most := self._turn.max_calls):
            raise CatcronError(
                "limitExceeded", f"the model asked for more than {most} tool calls (maxIterations)"
            )
        self._calls += 1

    def _check_budget(self) -> None:
        if reason := self._progress.refusal():
            raise Excused("limitExceeded", reason)
