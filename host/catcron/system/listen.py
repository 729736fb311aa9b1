"""The engine's end of the private socket that `link` connects to."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from catcron.system import paths


def enter_home() -> None:
    """Work in the home, where the socket's address is short, and keep new files private."""
    os.umask(0o077)
    if "CATCRON_HOME" in os.environ:
        os.environ["CATCRON_HOME"] = paths.home()  # It may have been relative.
    os.chdir(paths.make_home())


@asynccontextmanager
async def listening(accept: Callable[[], asyncio.Protocol]) -> AsyncIterator[None]:
    _remove_socket()
    server = await asyncio.get_running_loop().create_unix_server(accept, paths.SOCKET_NAME)
    os.chmod(paths.SOCKET_NAME, 0o600)
    try:
        yield
    finally:
        server.close()
        _remove_socket()


def _remove_socket() -> None:
    with suppress(FileNotFoundError):
        os.unlink(paths.SOCKET_NAME)
