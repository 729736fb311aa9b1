"""The engine's named pipe. asyncio's own server would let every user and machine open it."""

import _winapi
import asyncio
import ctypes
import os
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from pathlib import Path

from catcron.system import paths
from catcron.system.files import identity, is_same_file, write_atomically

assert sys.platform == "win32"

from asyncio.windows_utils import PipeHandle

from catcron.system.windows import access
from catcron.system.windows.handshake import SIZE, Address
from catcron.system.windows.loop import Loop, running_loop

HANDSHAKE_SECONDS = 30
_BUFFER_BYTES = 1 << 16
_REJECT_REMOTE_CLIENTS = 8

new_loop = Loop


def enter_home() -> None:
    """Keep new files private."""
    paths.change_to_home()
    access.make_private(paths.home())


class Listener:
    """Only the holder of the lock may open one."""

    def __init__(self, accept: Callable[[], asyncio.Protocol]) -> None:
        self._accept = accept
        self._address = Address()
        self._record: object = None
        self._serving: asyncio.Task[None] | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    async def keep_open(self) -> None:
        """Make the pipe and the record of its address, or make again what has gone."""
        if self._serving is None or self._serving.done():
            self._address, self._record = Address(), None
            first = self._new_end(_winapi.FILE_FLAG_FIRST_PIPE_INSTANCE)
            self._serving = self._start(self._serve(first))
        if not self._is_on_record():
            write_atomically(Path(paths.SOCKET_NAME), self._address.record)
            self._record = identity(paths.SOCKET_NAME)

    def close(self) -> None:
        if self._is_on_record():
            with suppress(OSError):  # A client is reading it. A stale one does no harm.
                os.unlink(paths.SOCKET_NAME)
        for task in self._tasks:
            task.cancel()

    def _is_on_record(self) -> bool:
        return is_same_file(paths.SOCKET_NAME, self._record)

    def _start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _serve(self, waiting: PipeHandle) -> None:
        try:
            while True:
                with suppress(OSError):  # The client has left already, as the handshake will find.
                    await running_loop().accept(waiting)
                taken, waiting = waiting, self._new_end()
                self._start(self._admit(taken))
        finally:
            waiting.close()

    async def _admit(self, pipe: PipeHandle) -> None:
        is_ours = False
        try:
            with suppress(OSError):
                is_ours = await asyncio.wait_for(self._shake_hands(pipe), HANDSHAKE_SECONDS)
        finally:
            if is_ours:
                running_loop().attach(pipe, self._accept())
            else:
                pipe.close()

    async def _shake_hands(self, pipe: PipeHandle) -> bool:
        loop, ours = running_loop(), os.urandom(SIZE)
        challenges = await loop.receive(pipe, SIZE) + ours
        await loop.send(pipe, ours + self._address.proof(b"engine", challenges))
        return self._address.is_proof(await loop.receive(pipe, SIZE), b"client", challenges)

    def _new_end(self, flags: int = 0) -> PipeHandle:
        """Each client takes one. It keeps messages apart, so that an empty one can be told."""
        handle = _winapi.CreateNamedPipe(
            self._address.pipe,
            _winapi.PIPE_ACCESS_DUPLEX | _winapi.FILE_FLAG_OVERLAPPED | flags,
            _winapi.PIPE_TYPE_MESSAGE | _winapi.PIPE_READMODE_MESSAGE | _REJECT_REMOTE_CLIENTS,
            _winapi.PIPE_UNLIMITED_INSTANCES,
            _BUFFER_BYTES,
            _BUFFER_BYTES,
            _winapi.NMPWAIT_WAIT_FOREVER,
            ctypes.addressof(access.only_this_user()),
        )
        return PipeHandle(handle)
