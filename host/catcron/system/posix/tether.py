"""A script that starts a program, and kills all that it began once it or its owner has gone.

Killing a worker's group does not reach a session of its own.
"""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

assert sys.platform != "win32"

# It runs isolated, so that the program's variables cannot change what it imports.
sys.path.insert(0, str(Path(__file__).parents[3]))

from catcron.system.lines import pass_on  # noqa: E402

POLL_SECONDS = 0.1
# Less than whoever asks politely waits, since we can clear up only while we live.
GRACE_SECONDS = 1
_PR_SET_CHILD_SUBREAPER = 36


def _supervise(owner: int, command: list[str]) -> None:
    give_up_at = [float("inf")]
    # A polite request to the session is first the program's to answer.
    signal.signal(signal.SIGTERM, lambda *_: give_up_at.append(time.monotonic() + GRACE_SECONDS))
    if sys.platform == "linux":  # A process that detaches itself then becomes our child.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1)
    try:
        program = subprocess.Popen(command, stdout=subprocess.PIPE)
    except OSError as error:
        sys.exit(f"{command[0]}: {error.strerror}")
    # Only the program holds its input, so that each side sees the other close it.
    os.close(0)
    passing = threading.Thread(target=pass_on, args=[program.stdout], daemon=True)
    passing.start()
    while program.poll() is None and os.getppid() == owner and time.monotonic() < min(give_up_at):
        passing.join(POLL_SECONDS)
        if not passing.is_alive():
            with contextlib.suppress(subprocess.TimeoutExpired):
                program.wait(POLL_SECONDS)
            break
    _kill_children()
    passing.join(GRACE_SECONDS)
    os.killpg(os.getpid(), signal.SIGKILL)


def _kill_children() -> None:
    """On Linux. The children of each become ours in turn."""
    while children := [
        it for file in Path("/proc/self/task").glob("*/children") for it in _ids(file)
    ]:
        for child in children:
            try:
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
            except OSError:
                return


def _ids(file: Path) -> list[int]:
    with contextlib.suppress(OSError):  # Its thread has ended.
        return [*map(int, file.read_text().split())]
    return []


if __name__ == "__main__":
    _supervise(int(sys.argv[1]), sys.argv[2:])
