"""Asking the model and running its tools, until it has answered or must be stopped."""

from catcron.agent.conversation import CACHE, Conversation
from catcron.agent.server_search import ServerSearch
from catcron.agent.toolbox import RunContext, Toolbox
from catcron.models.blocks import Block, of_type, text_block, tool_result
from catcron.models.messages_api import Provider, Reply
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.failures import Rejected
from catcron.protocol.tasks import DEFAULT_MAX_ITERATIONS
from catcron.retry import persist

MAX_PAUSES = 10
_BAD_ENDINGS = {
    "max_tokens": "the reply was cut off at the model's max_tokens, which the settings can raise",
    "model_context_window_exceeded": "the run outgrew the model's context window",
    "refusal": "the model refused the task",
    "schema_enforcement_failed": "the model could not write a reply that fits a tool's schema",
}


class Loop:
    def __init__(
        self, context: RunContext, provider: Provider, conversation: Conversation, system: str
    ) -> None:
        self._provider = provider
        self._conversation = conversation
        self._system = system
        self._deadline = context.deadline
        self._toolbox = Toolbox(context)
        on_server = context.may_search and not context.model.searxng_url
        self._search = ServerSearch(context.job.settings.web_search_max_uses if on_server else 0)
        self._max_calls = context.job.task.max_iterations or DEFAULT_MAX_ITERATIONS
        self._calls = self._pauses = 0

    def finish(self) -> None:
        reply = self._first_reply()
        while self._act_on(reply):
            self._search.count(self._conversation, is_paused=reply.stop_reason == "pause_turn")
            reply = persist(self._ask, self._deadline)

    def _first_reply(self) -> Reply:
        try:
            return persist(self._ask, self._deadline)
        except Rejected:
            if not self._conversation.past:
                raise
        # Earlier runs may be too much for this model, and must not block every later one.
        self._conversation.past = []
        return persist(self._ask, self._deadline)

    def _ask(self) -> Reply:
        self._conversation.check_budget()
        request = {
            "system": [text_block(self._system) | CACHE],
            "tools": self._toolbox.definitions + self._search.definitions(),
            "messages": self._conversation.to_send(),
        }
        return self._provider.ask(request, self._conversation.spend)

    def _act_on(self, reply: Reply) -> bool:
        """Whether there is more to ask."""
        reason, calls = reply.stop_reason, of_type(reply.blocks, "tool_use")
        if reason == "tool_use" and calls:
            self._conversation.add("assistant", reply.blocks)
            self._run_tools(calls)
            return True
        # With any other reason, a call's arguments may be only half written.
        kept = [block for block in reply.blocks if block not in calls]
        self._conversation.add("assistant", [] if reason == "refusal" else kept)
        if reason == "pause_turn":
            self._pauses += 1
            if self._pauses > MAX_PAUSES:
                raise CatcronError("limitExceeded", f"the model paused over {MAX_PAUSES} times")
            return True
        if reason in ("end_turn", "stop_sequence") and not calls:
            return False
        unexpected = f"the model stopped unexpectedly ({clip(reason)}, {len(calls)} tool calls)"
        raise CatcronError("internal", _BAD_ENDINGS.get(reason, unexpected))

    def _run_tools(self, calls: list[Block]) -> None:
        results, stop = [], None
        for call in calls:
            try:
                self._admit_call()
            except CatcronError as error:
                stop = error
                results.append(tool_result(call["id"], f"Not run: {error}", is_error=True))
            else:
                results.append(self._toolbox.use(call))
        self._conversation.add("user", results)
        if stop:
            raise stop

    def _admit_call(self) -> None:
        self._conversation.check_budget()
        if self._calls == self._max_calls:
            raise CatcronError(
                "limitExceeded",
                f"the model asked for more than {self._max_calls} tool calls (maxIterations)",
            )
        self._calls += 1
