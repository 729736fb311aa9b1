"""Access lists that admit this user and the system, and nobody else."""

import _winapi
import ctypes
import functools
import sys
from contextlib import suppress
from ctypes.wintypes import DWORD, HANDLE, LPVOID, LPWSTR

from catcron.system.windows import api

assert sys.platform == "win32"

_TOKEN_QUERY = 8
_TOKEN_USER = 1
_PROTECTED_ACCESS_LIST = 0x80000004


@functools.cache
def only_this_user() -> api.SecurityAttributes:
    # P: nothing is inherited from above. OICI: what is made in a folder gets the same list.
    text = f"D:P(A;OICI;FA;;;{_user_id()})(A;OICI;FA;;;SY)"
    descriptor = LPVOID()
    api.ParseSecurityDescriptor(text, 1, ctypes.byref(descriptor), None)
    return api.SecurityAttributes(ctypes.sizeof(api.SecurityAttributes), descriptor, False)


def make_private(path: str) -> None:
    with suppress(OSError):  # FAT has no access lists.
        api.SetFileSecurity(path, _PROTECTED_ACCESS_LIST, only_this_user().descriptor)


def _user_id() -> str | None:
    token, user, text = HANDLE(), (LPVOID * 32)(), LPWSTR()
    api.OpenProcessToken(_winapi.GetCurrentProcess(), _TOKEN_QUERY, ctypes.byref(token))
    try:
        size = ctypes.sizeof(user)
        api.GetTokenInformation(token, _TOKEN_USER, user, size, ctypes.byref(DWORD()))
    finally:
        _winapi.CloseHandle(token.value or 0)
    api.ConvertSidToStringSid(user[0], ctypes.byref(text))
    return text.value
