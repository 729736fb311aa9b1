"""The engine's Unix socket, which only its user can reach."""

import asyncio
import os
import sys
from collections.abc import Callable
from contextlib import suppress

from catcron.system import paths
from catcron.system.files import identity, is_same_file

assert sys.platform != "win32"

new_loop = asyncio.new_event_loop


def enter_home() -> None:
    """Work in the home, where the socket's address is short, and keep new files private."""
    os.umask(0o077)
    paths.change_to_home()


class Listener:
    """Only the holder of the lock may open one."""

    def __init__(self, accept: Callable[[], asyncio.Protocol]) -> None:
        self._accept = accept
        self._server: asyncio.Server | None = None
        self._socket: object = None

    async def keep_open(self) -> None:
        """Make the socket, or make it again if it has been removed."""
        if self._is_reachable():
            return
        self.close()
        _remove_socket()
        loop = asyncio.get_running_loop()
        self._server = await loop.create_unix_server(self._accept, paths.SOCKET_NAME)
        os.chmod(paths.SOCKET_NAME, 0o600)
        self._socket = identity(paths.SOCKET_NAME)

    def close(self) -> None:
        if self._is_reachable():  # Otherwise the name may be another engine's by now.
            _remove_socket()
        if self._server:
            self._server.close()
            self._server = None

    def _is_reachable(self) -> bool:
        return self._server is not None and is_same_file(paths.SOCKET_NAME, self._socket)


def _remove_socket() -> None:
    with suppress(FileNotFoundError):
        os.unlink(paths.SOCKET_NAME)
