"""asyncio's loop, with what it lacks for our pipes. No other file uses its private parts."""

import asyncio
import sys

assert sys.platform == "win32"

from asyncio.windows_utils import PipeHandle

from catcron.system.windows.clocks import awake_seconds


class Loop(asyncio.ProactorEventLoop):
    _proactor: asyncio.IocpProactor

    def time(self) -> float:
        """So that sleep is no part of any time limit."""
        return awake_seconds()

    async def accept(self, pipe: PipeHandle) -> None:
        await self._proactor.accept_pipe(pipe)  # type: ignore[arg-type]

    async def receive(self, pipe: PipeHandle, most: int) -> bytes:
        return await self._proactor.recv(pipe, most)  # type: ignore[arg-type]

    async def send(self, pipe: PipeHandle, data: bytes) -> None:
        await self._proactor.send(pipe, data)  # type: ignore[arg-type]

    def end_of(self, process: int) -> asyncio.Future[bool]:
        """`Process.wait` would wait for its pipes too. Cancel this before the handle is closed."""
        return self._proactor.wait_for_handle(process)  # type: ignore[arg-type, return-value]

    def attach(self, pipe: PipeHandle, protocol: asyncio.Protocol, made: object = None) -> None:
        """`made` is a future, done once the protocol has its transport."""
        self._make_duplex_pipe_transport(pipe, protocol, made)  # type: ignore[attr-defined]


def running_loop() -> Loop:
    loop = asyncio.get_running_loop()
    assert isinstance(loop, Loop)
    return loop
