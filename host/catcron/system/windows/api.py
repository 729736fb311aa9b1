"""The calls of the Windows API that the standard library lacks."""

import ctypes
import sys
from ctypes import c_size_t, c_uint64
from ctypes.wintypes import BOOL, DWORD, HANDLE, LPCWSTR, LPVOID
from typing import Any

assert sys.platform == "win32"

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_security = ctypes.WinDLL("advapi32", use_last_error=True)


def _declare(function: Any, *parameters: type, result: type = BOOL) -> Any:
    """Each of these returns zero when it fails, which becomes an OSError."""

    def check(value: int, *_: object) -> int:
        if not value:
            raise ctypes.WinError(ctypes.get_last_error())
        return value

    function.argtypes, function.restype, function.errcheck = parameters, result, check
    return function


AssignProcessToJobObject = _declare(_kernel.AssignProcessToJobObject, HANDLE, HANDLE)
CreateJobObject = _declare(_kernel.CreateJobObjectW, LPVOID, LPCWSTR, result=HANDLE)
GetConsoleMode = _declare(_kernel.GetConsoleMode, HANDLE, LPVOID)
GetProcessMemoryInfo = _declare(_kernel.K32GetProcessMemoryInfo, HANDLE, LPVOID, DWORD)
LockFileEx = _declare(_kernel.LockFileEx, HANDLE, DWORD, DWORD, DWORD, DWORD, LPVOID)
MoveFileEx = _declare(_kernel.MoveFileExW, LPCWSTR, LPCWSTR, DWORD)
QueryUnbiasedInterruptTime = _declare(_kernel.QueryUnbiasedInterruptTime, LPVOID)
SetInformationJobObject = _declare(_kernel.SetInformationJobObject, HANDLE, DWORD, LPVOID, DWORD)
TerminateJobObject = _declare(_kernel.TerminateJobObject, HANDLE, DWORD)
UnlockFile = _declare(_kernel.UnlockFile, HANDLE, DWORD, DWORD, DWORD, DWORD)

ConvertSidToStringSid = _declare(_security.ConvertSidToStringSidW, LPVOID, LPVOID)
GetTokenInformation = _declare(_security.GetTokenInformation, HANDLE, DWORD, LPVOID, DWORD, LPVOID)
OpenProcessToken = _declare(_security.OpenProcessToken, HANDLE, DWORD, LPVOID)
ParseSecurityDescriptor = _declare(
    _security.ConvertStringSecurityDescriptorToSecurityDescriptorW, LPCWSTR, DWORD, LPVOID, LPVOID
)
SetFileSecurity = _declare(_security.SetFileSecurityW, LPCWSTR, DWORD, LPVOID)


class SecurityAttributes(ctypes.Structure):
    _fields_ = (("size", DWORD), ("descriptor", LPVOID), ("inherited", BOOL))


class JobLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

    _fields_ = (
        ("times", c_uint64 * 2),
        ("flags", DWORD),
        ("working_sets", c_size_t * 2),
        ("processes", DWORD),
        ("affinity", c_size_t),
        ("classes", DWORD * 2),
        ("io", c_uint64 * 6),
        ("memory", c_size_t * 4),
    )


class MemoryCounters(ctypes.Structure):
    """PROCESS_MEMORY_COUNTERS."""

    _fields_ = (
        ("size", DWORD),
        ("faults", DWORD),
        ("peak_resident", c_size_t),
        ("resident", c_size_t),
        ("pools_and_page_file", c_size_t * 6),
    )
