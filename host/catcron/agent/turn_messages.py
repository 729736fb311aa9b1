"""The messages of a turn: each is reported as it happens."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace

from catcron.agent.answer import Answer, answer_in
from catcron.agent.progress import Progress
from catcron.models.exchange import Question, is_signed
from catcron.protocol.messages import (
    Message,
    Part,
    Role,
    Text,
    Thinking,
    ToolCall,
    ToolResult,
    as_text,
    calls_to_run,
    of_kind,
)


class TurnMessages:
    def __init__(self, past: list[Message], searches_allowed: int, progress: Progress) -> None:
        self.searches_allowed = searches_allowed
        self.past = past
        self.present: list[Message] = []
        self.last_asked: Question | None = None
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
        self._add(reply := message("assistant", parts))
        if reply.parts and not _may_keep_thinking(parts, reply.parts):
            self.present[-1] = _without(reply, of_kind(parts, Thinking))

    def withdraw_stale_thinking(self, question: Question) -> bool:
        """Signed thinking is refused once anything before it has changed, such as the tools."""
        signed = [*filter(is_signed, self.parts())]
        if not signed or self.last_asked is None or _goes_on_from(self.last_asked, question):
            return False
        self.present = [_without(each, signed) for each in self.present]
        return True

    def grounds(self) -> str:
        """The prompt and what tools gave. A model that used no tool has only its own words."""
        prompt, *later = self.present[:-1]
        parts = [part for each in later for part in each.parts]
        results = [it for result in of_kind(parts, ToolResult) for it in result.parts]
        said = [part for each in later if each.role == "assistant" for part in each.parts]
        is_all_text = len(of_kind(results, Text)) == len(results)
        own_words = [] if results and is_all_text else said
        return as_text(of_kind([*prompt.parts, *own_words, *results], Text))

    def say(self, parts: Iterable[Part]) -> None:
        """The answer starts afresh after this."""
        self._said = []
        self._add(message("user", parts))

    def parts(self) -> list[Part]:
        """This turn's parts, without those of earlier turns."""
        return [part for each in self.present for part in each.parts]

    def limit_searches(self, is_paused: bool) -> None:
        """Withdraw the server's search once it is used up, and keep the messages valid without it.

        The server's cap is for one request. Lowering it after each search would void the prompt
        cache and the model's signed thinking, so it stays the same until the turn has reached it.
        """
        parts = self.parts()
        answered = {result.call_id for result in of_kind(parts, ToolResult)}
        searches = [call for call in of_kind(parts, ToolCall) if call.on_server]
        unfinished = [call for call in searches if call.id not in answered]
        if len(searches) - len(unfinished) < self.searches_allowed:
            return
        self.searches_allowed = 0
        self.present = [_without(each, unfinished) for each in self.present]
        if is_paused:
            self._add(message("user", [Text("No more searches. Finish the task.")]))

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


def _without(whole: Message, parts: Sequence[Part]) -> Message:
    """These are sent no more. The transcript keeps them."""
    gone = set(map(id, parts))
    return Message(whole.role, [part for part in whole.parts if id(part) not in gone])


def _may_keep_thinking(parts: list[Part], kept: list[Part]) -> bool:
    """No reply may end in thinking, nor lose a blank text that stood before some."""
    last = max((at for at, part in enumerate(parts) if isinstance(part, Thinking)), default=0)
    return not isinstance(kept[-1], Thinking) and kept[:last] == parts[:last]


def _goes_on_from(earlier: Question, later: Question) -> bool:
    before, now = (
        [(each.role, part) for each in question.messages for part in each.parts]
        for question in (earlier, later)
    )
    is_same_frame = replace(earlier, messages=[]) == replace(later, messages=[])
    return is_same_frame and now[: len(before)] == before
