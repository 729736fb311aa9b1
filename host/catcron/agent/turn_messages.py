"""The messages of a turn: each is reported as it happens."""

import itertools
from collections.abc import Iterable

from catcron.agent.answer import Answer, answer_in
from catcron.agent.progress import Progress
from catcron.protocol.messages import Message, Part, Role, Text, ToolCall, calls_to_run, of_kind


class TurnMessages:
    def __init__(self, past: list[Message], progress: Progress) -> None:
        self.past = past
        self.present: list[Message] = []
        self._progress = progress
        # What the model has said since it was last given results or a correction.
        self._said: list[Part] = []
        self._ids = {call.id for each in past for call in of_kind(each.parts, ToolCall)}

    def add_reply(self, parts: list[Part]) -> None:
        for call in calls_to_run(parts):
            # Some servers give no ids, or the same in every reply.
            spare = (f"call{number:05}" for number in itertools.count(len(self._ids)))
            while not call.id or call.id in self._ids:
                call.id = next(spare)
            self._ids.add(call.id)
        self._said += parts
        self._add(message("assistant", parts))

    def say(self, parts: Iterable[Part], is_aside: bool = False) -> None:
        """The answer starts afresh after this, unless it is an aside."""
        self._said = self._said if is_aside else []
        self._add(message("user", parts))

    def parts(self) -> list[Part]:
        """This turn's parts, without those of earlier turns."""
        return [part for each in self.present for part in each.parts]

    def withdraw(self, unwanted: Iterable[Part]) -> None:
        """Send these parts no more. The transcript keeps them."""
        gone = set(map(id, unwanted))
        self.present = [
            Message(each.role, [part for part in each.parts if id(part) not in gone])
            for each in self.present
        ]

    def answer(self) -> Answer:
        return answer_in(self._said)

    def _add(self, added: Message) -> None:
        if added.parts:
            self.present.append(added)
            self._progress.record(added)


def message(role: Role, parts: Iterable[Part]) -> Message:
    """Without the blank text that servers refuse. White space among a model's words stays."""
    parts = list(parts)
    has_words = role == "assistant" and any(each.text.strip() for each in of_kind(parts, Text))
    return Message(
        role,
        [
            each
            for each in parts
            if not isinstance(each, Text) or (each.text if has_words else each.text.strip())
        ],
    )
