"""The messages of a turn: each is reported as it happens, and sent after the earlier ones."""

from collections.abc import Iterable

from catcron.agent.turn import Progress
from catcron.protocol.messages import Message, Part, Role, Text, ToolResult, alternating, of_kind


class Conversation:
    def __init__(self, past: list[Message], progress: Progress) -> None:
        self.past = past
        self._progress = progress
        self._present: list[Message] = []

    def add(self, role: Role, parts: Iterable[Part]) -> None:
        if (added := message(role, parts)).parts:
            self._present.append(added)
            self._progress.record(added)

    def parts(self) -> list[Part]:
        """Of this turn."""
        return [part for each in self._present for part in each.parts]

    def withdraw(self, unwanted: Iterable[Part]) -> None:
        """Send these parts no more. The transcript keeps them."""
        gone = set(map(id, unwanted))
        self._present = [
            Message(each.role, [part for part in each.parts if id(part) not in gone])
            for each in self._present
        ]

    def answer(self) -> str | None:
        """What the model said last. Citations cut one passage into many parts."""
        for each in reversed(self._present):
            parts = each.parts if each.role == "assistant" else []
            searched = [at for at, part in enumerate(parts) if isinstance(part, ToolResult)]
            if passage := of_kind(parts[max(searched, default=0) :], Text) or of_kind(parts, Text):
                return "".join(part.text for part in passage).strip()
        return None

    def to_send(self) -> list[Message]:
        return alternating([*self.past, *self._present])


def message(role: Role, parts: Iterable[Part]) -> Message:
    """Without the blank text that models write and servers refuse."""
    return Message(
        role, [each for each in parts if not isinstance(each, Text) or each.text.strip()]
    )
