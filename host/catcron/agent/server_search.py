"""Searches that the model's own server runs. Its cap is for one request, and ours is for a turn."""

from catcron.agent.turn_messages import TurnMessages
from catcron.protocol.messages import Text, Thinking, ToolCall, ToolResult, of_kind


class ServerSearch:
    """Offered with the same cap in each request, and withdrawn once the turn has reached it.

    Lowering the cap after each search would void the prompt cache and the model's signed thinking.
    """

    def __init__(self, allowed: int) -> None:
        self.allowed = allowed

    def count(self, conversation: TurnMessages, is_paused: bool) -> None:
        """Withdraw the tool if it is used up, and keep the conversation valid without it."""
        parts = conversation.parts()
        answered = {result.call_id for result in of_kind(parts, ToolResult)}
        searches = [call for call in of_kind(parts, ToolCall) if call.on_server]
        unfinished = [call for call in searches if call.id not in answered]
        if len(searches) - len(unfinished) < self.allowed:
            return
        if self.allowed:
            conversation.withdraw(of_kind(parts, Thinking))
        self.allowed = 0
        conversation.withdraw(unfinished)
        if is_paused:
            conversation.say([Text("No more searches. Finish the task.")], is_aside=True)
