"""The messages of a run: each is stored as it happens, and sent after those of earlier runs."""

from catcron.models.blocks import Block, Message, alternating, message, of_type
from catcron.protocol.failures import Excused
from catcron.protocol.tasks import Usage
from catcron.protocol.work import Step
from catcron.rpc.client import Client

CACHE = {"cache_control": {"type": "ephemeral"}}


class Conversation:
    def __init__(self, engine: Client, past: list[Message]) -> None:
        self.past = past
        self._engine = engine
        self._present: list[Message] = []
        self._must_stop: str | None = None

    def add(self, role: str, blocks: list[Block]) -> None:
        if (added := message(role, blocks))["content"]:
            self._present.append(added)
            self._must_stop = self._engine.ask(Step(added))

    def spend(self, usage: Usage) -> None:
        self._must_stop = self._engine.ask(Step(usage=usage))

    def check_budget(self) -> None:
        if self._must_stop:
            raise Excused("limitExceeded", self._must_stop)

    def blocks(self) -> list[Block]:
        """Of this run."""
        return [block for each in self._present for block in each["content"]]

    def withdraw(self, unwanted: list[Block]) -> None:
        """Send these blocks no more. The transcript keeps them."""
        for each in self._present:
            each["content"] = [block for block in each["content"] if block not in unwanted]

    def answer(self) -> str | None:
        """What the model said last. Citations cut one passage into many blocks."""
        for each in reversed(self._present):
            blocks = each["content"] if each["role"] == "assistant" else []
            searched = [at for at, block in enumerate(blocks) if "tool_use_id" in block]
            passage = of_type(blocks[max(searched, default=0) :], "text") or of_type(blocks, "text")
            if passage:
                return "".join(block["text"] for block in passage).strip()
        return None

    def to_send(self) -> list[Message]:
        """The newest cache mark writes an entry, and the one before finds the last request's."""
        messages = alternating([*self.past, *self._present])
        for each in [each for each in messages if each["role"] == "user"][-2:]:
            each["content"][-1] = each["content"][-1] | CACHE
        return messages
