"""One client of the engine: a browser, a command, or a program on stdio."""

import asyncio
import functools
from typing import Protocol

from msgspec import Raw

from catcron.rpc.peer import Peer
from catcron.system.link import WELCOME


class Owner(Protocol):
    """What a connection tells the engine."""

    def admit(self, connection: "Connection") -> bool: ...

    def dispatch(self, connection: "Connection", method: str, params: Raw) -> object: ...

    def reads_again(self, connection: "Connection") -> None: ...

    def fell_silent(self, connection: "Connection") -> None: ...

    def closed(self, connection: "Connection") -> None: ...


class Connection(Peer):
    def __init__(self, owner: Owner) -> None:
        super().__init__(functools.partial(owner.dispatch, self))
        self._owner = owner

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        if self._owner.admit(self):
            self.transport.write(WELCOME)
        else:
            self.transport.close()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._owner.reads_again(self)

    def fell_silent(self) -> None:
        self._owner.fell_silent(self)
        super().fell_silent()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._owner.closed(self)
