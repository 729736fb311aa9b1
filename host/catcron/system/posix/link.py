"""A client's end of the engine's socket."""

import _socket  # `socket` would add enum and selectors to every start of the relay.
import os
import sys

from catcron.system import paths

assert sys.platform != "win32"

read = os.read
write = os.write


def dial(welcome: bytes, seconds: float) -> int | None:
    connection = _socket.socket(_socket.AF_UNIX)
    connection.settimeout(seconds)
    origin = os.open(".", getattr(os, "O_PATH", os.O_RDONLY))
    try:
        # A socket's address holds about 100 bytes, and the home's path may be longer.
        os.chdir(paths.home())
        connection.connect(paths.SOCKET_NAME)
        if connection.recv(1) != welcome:
            return None
        connection.setblocking(True)
        return connection.detach()
    finally:
        os.fchdir(origin)
        os.close(origin)
        connection.close()


def end_input(connection: int) -> None:
    """Tell the engine that no more requests will come. It still answers those that it has."""
    half_closed = _socket.socket(fileno=connection)
    half_closed.shutdown(_socket.SHUT_WR)
    half_closed.detach()


def use_binary_stdio() -> None:
    """It has no other mode here."""
