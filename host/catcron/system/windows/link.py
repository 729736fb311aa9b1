"""A client's end of the engine's named pipe."""

import _winapi
import msvcrt
import os
import sys

from catcron.system import paths
from catcron.system.windows.handshake import SIZE, Address

assert sys.platform == "win32"

# Whoever serves the pipe may learn who we are, and may not act as us.
_NO_IMPERSONATION = 0x00110000
_PIPE_NOT_CONNECTED = 233
# The engine takes a message of this size in one read.
_MESSAGE_BYTES = 1 << 16


def dial(welcome: bytes, seconds: float) -> int | None:
    try:
        with open(os.path.join(paths.home(), paths.SOCKET_NAME), "rb") as file:
            address = Address(file.read())
        connection = _open(address.pipe)
    except OSError as error:
        # The record is being replaced, or another client has just taken the waiting end.
        if isinstance(error, PermissionError) or error.winerror == _winapi.ERROR_PIPE_BUSY:
            return None
        raise
    is_admitted = False
    try:
        is_admitted = _shake_hands(connection, address, seconds) == welcome
    finally:
        if not is_admitted:
            os.close(connection)
    return connection if is_admitted else None


def read(descriptor: int, most: int, seconds: float | None = None) -> bytes:
    """From any pipe. With `os.read`, a thread that waits would hold up another's write."""
    try:
        reading, _ = _winapi.ReadFile(msvcrt.get_osfhandle(descriptor), most, overlapped=True)
        _finish(reading, seconds)
    except OSError as error:
        if _has_hung_up(error):
            return b""
        raise
    return reading.getbuffer() or b""


def write(descriptor: int, data: bytes | memoryview) -> int:
    handle = msvcrt.get_osfhandle(descriptor)
    try:
        return _finish(_winapi.WriteFile(handle, data[:_MESSAGE_BYTES], overlapped=True)[0], None)
    except OSError as error:
        raise BrokenPipeError if _has_hung_up(error) else error from None


def end_input(connection: int) -> None:
    """A pipe has no half-close, but the engine reads an empty message as the end."""
    write(connection, b"")


def use_binary_stdio() -> None:
    for descriptor in (0, 1):
        msvcrt.setmode(descriptor, os.O_BINARY)


def _open(pipe: str) -> int:
    access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
    flags = _winapi.FILE_FLAG_OVERLAPPED | _NO_IMPERSONATION
    handle = _winapi.CreateFile(pipe, access, 0, 0, _winapi.OPEN_EXISTING, flags, 0)
    return msvcrt.open_osfhandle(handle, os.O_NOINHERIT)


def _shake_hands(connection: int, address: Address, seconds: float) -> bytes | None:
    """The engine's first byte, or None if it is not our engine."""
    ours = os.urandom(SIZE)
    write(connection, ours)
    answer = read(connection, 2 * SIZE, seconds)
    challenges = ours + answer[:SIZE]
    if not address.is_proof(answer[SIZE:], b"engine", challenges):
        return None
    write(connection, address.proof(b"client", challenges))
    return read(connection, 1, seconds)


def _finish(operation: "_winapi.Overlapped", seconds: float | None) -> int:
    milliseconds = _winapi.INFINITE if seconds is None else int(seconds * 1000)
    try:
        # Unlike the other ways to wait, this one ends at Ctrl-C.
        if _winapi.WaitForMultipleObjects([operation.event], False, milliseconds):
            raise TimeoutError
    except BaseException:
        operation.cancel()
        operation.GetOverlappedResult(True)
        raise
    return operation.GetOverlappedResult(True)[0]


def _has_hung_up(error: OSError) -> bool:
    return isinstance(error, BrokenPipeError) or error.winerror == _PIPE_NOT_CONNECTED
