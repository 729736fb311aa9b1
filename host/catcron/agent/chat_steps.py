"""A conversation's progress, which goes to the engine as it is written."""

import itertools
import os
from collections.abc import Iterator

from catcron.agent.chat_history import rows_of
from catcron.protocol.conversations import ChatPiece, ChatStep, Chunk
from catcron.protocol.errors import CatcronError
from catcron.protocol.failures import Excused
from catcron.protocol.messages import Message, Text, Thinking
from catcron.protocol.tasks import Usage
from catcron.rpc.client import Client
from catcron.tasks.clock import Clock


class ChatSteps:
    def __init__(self, engine: Client, streams: bool) -> None:
        self._engine = engine
        self._streams = streams
        turn = os.urandom(6).hex()
        self._ids: Iterator[str] = (f"{turn}-{number}" for number in itertools.count())
        self._refusal: str | None = None
        self._has_prompt = False
        # Of the reply that is being written.
        self._usage = Usage()
        self._has_streamed = False
        # What parts the next words from those before a tool call.
        self._gap = ""

    def hear(self, delta: Text | Thinking) -> None:
        self._has_streamed = self._streams
        if isinstance(delta, Thinking):
            self._tell(Chunk("thinking_delta", delta.text))
        else:
            self._tell(Chunk("content_delta", self._gap + delta.text))
            self._gap = ""

    def spend(self, usage: Usage, streaming: Usage | None = None) -> None:
        self._usage += usage
        self._send(ChatStep(usage=usage, streaming=streaming))
        if streaming and self._refusal:
            raise Excused("limitExceeded", self._refusal)

    def record(self, message: Message) -> None:
        rows = rows_of(message, self._ids, Clock().now())
        # The loop's own reminders are not the user's words.
        rows = [row for row in rows if row.role != "user" or not self._has_prompt]
        self._has_prompt, self._has_streamed = True, False
        if message.role == "assistant":
            (reply,) = rows
            reply.usage, self._usage = self._usage, Usage()
            for call in reply.tool_calls:
                self._tell(Chunk("tool_call", tool_call=call))
                self._gap = "\n\n" if reply.content else self._gap
        self._send(ChatStep(rows))

    def note(self, text: str) -> None:
        self._send(ChatStep(note=text))

    def retry(self, failure: str, seconds: float) -> None:
        if self._has_streamed:
            # What was streamed cannot be taken back, and another try would repeat it.
            raise CatcronError("network", f"the reply broke off: {failure}")
        self.note(failure)

    def refusal(self) -> str | None:
        return self._refusal

    def _tell(self, chunk: Chunk) -> None:
        if self._streams:
            self._engine.ask(ChatPiece(chunk))

    def _send(self, step: ChatStep) -> None:
        self._refusal = self._engine.ask(step)
