"""Jobs, whose processes the kernel ends when the last handle to the job closes."""

import _winapi
import ctypes
import functools
import sys

from catcron.system.windows import api

assert sys.platform == "win32"

_EXTENDED_LIMITS = 9
_KILL_ON_CLOSE = 0x2000
_NO_CRASH_DIALOG = 0x400


@functools.cache
def join_own_job() -> None:
    """Children are born in it, so even one that is still being made ends with this process."""
    api.AssignProcessToJobObject(new_job(), _winapi.GetCurrentProcess())


def new_job() -> int:
    job: int = api.CreateJobObject(None, None)
    limits = api.JobLimits(flags=_KILL_ON_CLOSE | _NO_CRASH_DIALOG)
    api.SetInformationJobObject(job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits))
    return job
