"""How a command reaches the engine."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from catcron.rpc.client import Client
from catcron.system import link


@contextmanager
def connected() -> Iterator[Client]:
    """A client of the engine, which is started if need be."""
    connection = link.connect_or_start()
    try:
        yield Client(connection, connection)
    finally:
        os.close(connection)


def ask(method: str, params: object = None) -> Any:
    with connected() as engine:
        return engine.call(method, params or {})
