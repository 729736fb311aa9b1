"""Starting a worker with a line to it, and ending it together with all that it started."""

import asyncio
import contextlib
import os
import signal
import socket
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process


async def start_worker(line: asyncio.Protocol) -> Process:
    """Its stdin stays open and silent, for `lifeline`. The caller must read its stderr."""
    ours, theirs = socket.socketpair()
    with theirs:
        await asyncio.get_running_loop().create_unix_connection(lambda: line, sock=ours)
        return await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "catcron.worker", str(theirs.fileno())),
            pass_fds=[theirs.fileno()],
            stdin=PIPE,
            stdout=DEVNULL,
            stderr=PIPE,
            start_new_session=True,
        )


def kill_with_children(worker: Process) -> None:
    # macOS refuses a group in which only zombies are left.
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(worker.pid, signal.SIGKILL)
