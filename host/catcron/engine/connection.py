"""One client of the engine: a browser, a command, or a program on stdio."""

import asyncio
import functools
from typing import Protocol

import msgspec
from msgspec import Raw

from catcron.rpc.messages import Envelope
from catcron.rpc.peer import Peer, SharedCommit
from catcron.rpc.request_queue import BARE, Item
from catcron.system.link import WELCOME
from catcron.tasks.callers import USER


class _Origin(msgspec.Struct):
    token: str = ""
    context: str = ""
    method: str = ""


_read_origin = msgspec.json.Decoder(_Origin).decode


class Owner(Protocol):
    """What a connection tells the engine."""

    def admit(self, connection: "Connection") -> bool: ...

    def dispatch(self, connection: "Connection", method: str, params: Raw) -> object: ...

    def shared_commit(self, method: str) -> SharedCommit | None: ...

    def reads_again(self, connection: "Connection") -> None: ...

    def fell_silent(self, connection: "Connection") -> None: ...

    def closed(self, connection: "Connection") -> None: ...


class Connection(Peer):
    def __init__(self, owner: Owner) -> None:
        super().__init__(functools.partial(owner.dispatch, self))
        # Who makes its bare requests, which are those not wrapped in `script.call`.
        self.caller = USER
        self._owner = owner
        self._is_browser = False
        # The script that each of a browser's pages calls as, so that its close follows its calls.
        self._page_tokens: dict[str, str] = {}

    def speaks_for_many(self) -> bool:
        return self._is_browser

    def sort(self, method: str, message: Envelope, size: int) -> Item:
        self._is_browser |= method == "browser.attach"
        if method not in ("script.call", "context.close"):
            return Item(message, size, BARE, method)
        try:
            call = _read_origin(message.params)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            return Item(message, size, BARE, method)  # Its handler says what is wrong.
        if method == "context.close":
            return Item(message, size, self._page_tokens.pop(call.context, BARE), method)
        if self._is_browser:
            self._page_tokens[call.context[:200]] = call.token
        return Item(message, size, call.token, call.method)

    def shared_commit(self, method: str) -> SharedCommit | None:
        return self._owner.shared_commit(method)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        if self._owner.admit(self):
            self.transport.write(WELCOME)
        else:
            self.transport.close()

    def reads_again(self) -> None:
        super().reads_again()
        self._owner.reads_again(self)

    def fell_silent(self) -> None:
        self._owner.fell_silent(self)
        super().fell_silent()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._owner.closed(self)
