"""Running a program in a session of its own, which ends with the process that asked for it.

Killing a worker's group does not reach such a session. This file stands between the two: it is
run as a script, starts the program, and kills the session once either side has gone.
"""

import contextlib
import os
import signal
import subprocess
import sys

POLL_SECONDS = 0.1


def tethered(command: list[str]) -> list[str]:
    """The command to start in place of this one. The caller gives it a new session."""
    if sys.platform == "win32":
        return command  # A job object ends the program with its owner.
    return [sys.executable, "-I", "-S", __file__, str(os.getpid()), *command]


def _supervise(owner: int, command: list[str]) -> None:
    if sys.platform != "win32":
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
