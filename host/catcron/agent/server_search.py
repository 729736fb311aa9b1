"""Searches that the model's own server runs. Its cap is for one request, and ours is for a run."""

from catcron.agent.blocks import Block, of_type, text_block
from catcron.agent.conversation import Conversation

# The oldest version: a task may name any model, or a server that is not Anthropic's.
_TOOL = {"type": "web_search_20250305", "name": "web_search"}


class ServerSearch:
    def __init__(self, allowed: int) -> None:
        self._allowed = self._left = allowed

    def definitions(self) -> list[Block]:
        return [_TOOL | {"max_uses": self._left}] if self._left else []

    def count(self, conversation: Conversation, is_paused: bool) -> None:
        """Take the searches so far off the allowance, and keep the conversation valid."""
        blocks = conversation.blocks()
        done = {block["tool_use_id"] for block in of_type(blocks, "web_search_tool_result")}
        left = max(self._allowed - len(done), 0)
        if left != self._left:
            # Thinking may be signed together with the tools that were on offer.
            conversation.withdraw([block for block in blocks if "thinking" in block["type"]])
        self._left = left
        if not left:
            calls = of_type(blocks, "server_tool_use")
            conversation.withdraw([call for call in calls if call["id"] not in done])
            if is_paused:
                conversation.add("user", [text_block("No more searches. Finish the task.")])
