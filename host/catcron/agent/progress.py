"""A turn's progress, which goes to the engine. That stores it, and says when to stop."""

from catcron.agent.large_images import LargeImages
from catcron.models.exchange import Listener
from catcron.protocol.failures import Excused
from catcron.protocol.jobs.turns import ReplyDelta, TurnUpdate
from catcron.protocol.messages import Message, Text, Thinking
from catcron.protocol.models import Limits
from catcron.protocol.reasons import Why, Words
from catcron.protocol.steps import RunFile
from catcron.protocol.tasks import Usage
from catcron.retry import retry_note
from catcron.rpc.client import Client
from catcron.store.workspace import Workspace


class Progress(Listener):
    def __init__(self, engine: Client, streams: bool, folder: Workspace) -> None:
        self._images = LargeImages(folder)
        self._engine = engine
        self._streams = streams
        self._has_streamed = False
        self._refusal: Words | None = None
        self._noted: set[str] = set()

    def hear(self, delta: Text | Thinking) -> None:
        if self._streams:
            self._has_streamed = True
            self._engine.ask(ReplyDelta(delta))

    def spend(self, usage: Usage, streaming: Usage | None = None) -> None:
        self._send(TurnUpdate(usage=usage, streaming=streaming))
        if streaming:
            self.check_may_continue()

    def note(self, text: Words) -> None:
        if str(text) not in self._noted:
            self._noted.add(str(text))
            self._send(TurnUpdate(note=text))

    def learn(self, limits: Limits) -> None:
        self._send(TurnUpdate(limits=limits))

    def record(self, message: Message) -> None:
        """A whole message: the prompt, a reply, or the results of tools."""
        self._has_streamed = False
        self._send(TurnUpdate(self._images.set_aside(message)))

    def will_act(self) -> None:
        """Call this before what must not be done twice. The run is then not tried again."""
        self._send(TurnUpdate(acts=True))
        self.check_may_continue()

    def wrote(self, file: RunFile) -> None:
        self._send(TurnUpdate(wrote=file))

    def deleted(self, path: str) -> None:
        self._send(TurnUpdate(deleted=path))

    def retry(self, failure: Words, seconds: float) -> None:
        if self._has_streamed:
            # What was streamed cannot be taken back, and another try would repeat it.
            raise Why.replyBrokeOff.error(failure)
        self._send(TurnUpdate(note=retry_note(failure, seconds)))

    def check_may_continue(self) -> None:
        """Raises if the engine allows no further request or tool call, as with a spent budget."""
        if self._refusal:
            raise Excused("limitExceeded", self._refusal)

    def _send(self, update: TurnUpdate) -> None:
        self._refusal = self._engine.ask(update)
