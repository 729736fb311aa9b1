"""A script that starts a program, and kills their session once the program or its owner has gone.

Killing a worker's group does not reach a session of its own.
"""

import contextlib
import os
import signal
import subprocess
import sys

assert sys.platform != "win32"

POLL_SECONDS = 0.1


def _supervise(owner: int, command: list[str]) -> None:
    # A polite request to the session is the program's to answer.
    signal.signal(signal.SIGTERM, lambda *_: None)
    try:
        program = subprocess.Popen(command)
    except OSError as error:
        sys.exit(f"{command[0]}: {error.strerror}")
    # Only the program holds the pipes, so that each side sees the other close them.
    os.closerange(0, 2)
    while program.poll() is None and os.getppid() == owner:
        with contextlib.suppress(subprocess.TimeoutExpired):
            program.wait(POLL_SECONDS)
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    _supervise(int(sys.argv[1]), sys.argv[2:])
