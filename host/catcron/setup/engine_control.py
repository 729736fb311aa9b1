"""Stopping the engine, and taking its place."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from catcron.protocol.errors import CatcronError
from catcron.protocol.status import RUN_GRACE_SECONDS
from catcron.rpc.client import Client
from catcron.setup.installation import SetupError
from catcron.system import build, link, paths
from catcron.system.lock import is_locked, take_lock

# Well inside the pause that a browser makes before it reconnects.
_POLL_SECONDS = 0.005


def ask_if_running(method: str, pid: int | None = None) -> Any:
    """The answer, or None if there is no engine, or none with that `pid`.

    One that is starting or ending is waited for.
    """
    deadline = time.monotonic() + link.START_SECONDS
    while is_locked():
        if (connection := link.connect()) is not None:
            try:
                engine = Client(connection, connection)
                return engine.call(method) if pid in (None, engine.call("hello")["pid"]) else None
            except CatcronError as error:
                if error.code != "disconnected":
                    raise
            finally:
                os.close(connection)
        _pause_before(deadline)
    return None


def is_this_build(hello: dict[str, Any]) -> bool:
    return bool(hello["build"] == build.STAMP)


def stop(pid: int | None = None) -> bool:
    """Return once the engine has gone. False if there was none, or none with that `pid`."""
    hello = ask_if_running("hello", pid)
    if hello is None:
        return False
    ask_if_running("engine.stop", hello["pid"])
    deadline = time.monotonic() + link.START_SECONDS
    while ask_if_running("hello", hello["pid"]):
        _pause_before(deadline)
    return True


def take_over(tell: Callable[[str], None]) -> int:
    """The engine's lock, taken from an on-demand engine if one has it."""
    while (lock := take_lock()) is None:
        hello = ask_if_running("hello")
        if hello is None:
            continue
        if hello.get("persistent"):
            raise SetupError(
                f"another `catcron serve` is running (pid {hello['pid']}); `catcron stop` ends it"
            )
        let_runs_finish(hello["pid"], tell)
        stop(hello["pid"])
    return lock


def let_runs_finish(pid: int, tell: Callable[[str], None]) -> None:
    deadline = time.monotonic() + RUN_GRACE_SECONDS
    if running := _runs_in_progress(pid):
        tell(f"Waiting up to {RUN_GRACE_SECONDS} s for runs in progress ({running}).")
    while _runs_in_progress(pid) and time.monotonic() < deadline:
        time.sleep(0.1)


def _runs_in_progress(pid: int) -> int:
    with suppress(CatcronError):  # An engine whose database will not open runs nothing.
        if status := ask_if_running("engine.status", pid):
            return int(status["running"])
    return 0


def _pause_before(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise SetupError(
            f"the engine neither answers nor exits; end the process that holds {paths.lock_file()}"
        )
    time.sleep(_POLL_SECONDS)
