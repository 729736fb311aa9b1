"""A run's progress, which goes to the engine. That stores it, and says when a budget is spent."""

from catcron.protocol.failures import Excused
from catcron.protocol.messages import Message, Text, Thinking
from catcron.protocol.tasks import Usage
from catcron.protocol.work import Step
from catcron.retry import retry_note
from catcron.rpc.client import Client


class Steps:
    def __init__(self, engine: Client) -> None:
        self._engine = engine
        self._refusal: str | None = None
        self._noted: set[str] = set()

    def hear(self, delta: Text | Thinking) -> None:
        """Nobody watches a run as it is written."""

    def spend(self, usage: Usage, streaming: Usage | None = None) -> None:
        self._send(Step(usage=usage, streaming=streaming))
        if streaming and self._refusal:
            raise Excused("limitExceeded", self._refusal)

    def record(self, message: Message) -> None:
        self._send(Step(message))

    def note(self, text: str) -> None:
        if text not in self._noted:
            self._noted.add(text)
            self._send(Step(note=text))

    def retry(self, failure: str, seconds: float) -> None:
        self._send(Step(note=retry_note(failure, seconds)))

    def refusal(self) -> str | None:
        return self._refusal

    def _send(self, step: Step) -> None:
        self._refusal = self._engine.ask(step)
