"""A worker leads a process group, which holds all that it starts."""

import asyncio
import contextlib
import os
import signal
import socket
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process

from catcron import __version__

assert sys.platform != "win32"


async def start_worker(line: asyncio.Protocol) -> Process:
    """Its stdin stays open and silent, for `lifeline`. The caller must read its stderr."""
    ours, theirs = socket.socketpair()
    with theirs:
        await asyncio.get_running_loop().create_unix_connection(lambda: line, sock=ours)
        command = [sys.executable, "-P", "-m", "catcron.worker", str(theirs.fileno()), __version__]
        return await asyncio.create_subprocess_exec(
            *command,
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


if sys.platform == "darwin":
    import ctypes

    _FOOTPRINT = 9  # Of the twelve 64-bit words of a rusage_info_v0.

    def memory_of(worker: Process) -> int:
        usage = (ctypes.c_uint64 * 12)()
        ctypes.CDLL(None).proc_pid_rusage(worker.pid, 0, usage)
        return int(usage[_FOOTPRINT])

else:

    def memory_of(worker: Process) -> int:
        """The bytes that it really uses, and not those that it has reserved. 0 if it has gone."""
        with contextlib.suppress(OSError), open(f"/proc/{worker.pid}/statm", "rb") as pages:
            # Pages of mapped files, such as a large export, are the kernel's to drop.
            resident, of_files = map(int, pages.read().split()[1:3])
            return (resident - of_files) * os.sysconf("SC_PAGE_SIZE")
        return 0
