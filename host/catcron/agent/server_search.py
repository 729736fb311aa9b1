"""Searches that the model's own server runs. Its cap is for one request, and ours is for a run."""

from catcron.agent.conversation import Conversation
from catcron.models.blocks import Block, of_type, text_block

# The oldest version: a task may name any model, or a server that is not Anthropic's.
_TOOL = {"type": "web_search_20250305", "name": "web_search"}


class ServerSearch:
    """On offer, unchanged, until the run has used its searches.

    Lowering `max_uses` as they go would void the prompt cache and the model's signed thinking.
    """

    def __init__(self, allowed: int) -> None:
        self._allowed = allowed

    def definitions(self) -> list[Block]:
        return [_TOOL | {"max_uses": self._allowed}] if self._allowed else []

    def count(self, conversation: Conversation, is_paused: bool) -> None:
        """Withdraw the tool if it is used up, and keep the conversation valid without it."""
        blocks = conversation.blocks()
        done = {block["tool_use_id"] for block in of_type(blocks, "web_search_tool_result")}
        if len(done) < self._allowed:
            return
        if self._allowed:
            conversation.withdraw([block for block in blocks if "thinking" in block["type"]])
        self._allowed = 0
        calls = of_type(blocks, "server_tool_use")
        conversation.withdraw([call for call in calls if call["id"] not in done])
        if is_paused:
            conversation.add("user", [text_block("No more searches. Finish the task.")])
