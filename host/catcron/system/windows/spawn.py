"""A worker and all that it starts are in a job, which the kernel ends when the engine lets go."""

import _winapi
import asyncio
import ctypes
import subprocess
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from typing import NamedTuple

assert sys.platform == "win32"

from asyncio import windows_utils

from catcron import __version__
from catcron.system.windows import api
from catcron.system.windows.jobs import join_own_job, new_job
from catcron.system.windows.loop import running_loop
from catcron.system.windows.processes import python_module


class _Handles(NamedTuple):
    process: int
    job: int
    end: asyncio.Future[bool]


_held: dict[Process, _Handles] = {}


async def start_worker(line: asyncio.Protocol) -> Process:
    """The caller must read its stderr."""
    join_own_job()
    loop = running_loop()
    ours, theirs = windows_utils.pipe(duplex=True)
    with windows_utils.PipeHandle(theirs):
        loop.attach(windows_utils.PipeHandle(ours), line, made := loop.create_future())
        await made
        command, options = python_module("catcron.worker", theirs)
        worker = await asyncio.create_subprocess_exec(
            *command,
            __version__,
            stdin=DEVNULL,
            stdout=DEVNULL,
            stderr=PIPE,
            # Triggers for other tasks come first.
            creationflags=subprocess.CREATE_NO_WINDOW | subprocess.BELOW_NORMAL_PRIORITY_CLASS,
            **options,
        )
    # It starts nothing until it is sent work, so nothing can have escaped.
    process = _winapi.OpenProcess(_winapi.PROCESS_ALL_ACCESS, False, worker.pid)
    held = _held[worker] = _Handles(process, new_job(), loop.end_of(process))
    api.AssignProcessToJobObject(held.job, process)
    held.end.add_done_callback(lambda _: _end_orphans(worker))
    return worker


def kill_with_children(worker: Process) -> None:
    held = _held.pop(worker)
    held.end.cancel()
    _winapi.CloseHandle(held.process)
    _winapi.CloseHandle(held.job)


def _end_orphans(worker: Process) -> None:
    """While they last, their console may keep a dead worker's line open."""
    if held := _held.get(worker):
        api.TerminateJobObject(held.job, 1)


def memory_of(worker: Process) -> int:
    counters = api.MemoryCounters()
    try:
        size = ctypes.sizeof(counters)
        api.GetProcessMemoryInfo(_held[worker].process, ctypes.byref(counters), size)
    except OSError:
        return 0
    return int(counters.resident)
