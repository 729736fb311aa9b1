"""One turn of a conversation: a prompt, and all that the model does until it has answered."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from catcron.agent.toolsets import Toolset
from catcron.models.exchange import Listener
from catcron.protocol.messages import Message, Part
from catcron.retry import Deadline


class Progress(Listener, Protocol):
    """Where a turn reports, as it goes."""

    def record(self, message: Message) -> None:
        """A whole message: the prompt, a reply, or the results of tools."""

    def retry(self, failure: str, seconds: float) -> None:
        """A request will be made again after this wait. What was heard of its reply is void."""

    def refusal(self) -> str | None:
        """Why no further request or tool call may be made, such as a spent budget."""


@dataclass(frozen=True)
class Turn:
    system: str
    # Valid as they stand: each call has its result. `recall` makes them so.
    past: list[Message]
    prompt: list[Part]
    toolsets: Sequence[Toolset]
    max_calls: int
    deadline: Deadline
    # How many searches the model's own server may run.
    server_searches: int = 0
    # What is wrong with an answer, if anything, in words that follow "because".
    objection: Callable[[str], str | None] = lambda answer: None
    # Nobody reads the answer before it counts, so a tool call written into it is a failure.
    is_unattended: bool = False
