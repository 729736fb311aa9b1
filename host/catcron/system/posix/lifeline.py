"""A worker learns of the engine's end from the end of its stdin."""

import os
import signal
import sys
import threading

assert sys.platform != "win32"


def attach_to_engine() -> int:
    """The descriptor of the line to the engine. From now on we die when the engine does."""
    threading.Thread(target=wait_for_the_end, daemon=True).start()
    os.nice(10)  # Triggers for other tasks come first.
    line = int(sys.argv[1])
    os.set_inheritable(line, False)
    return line


def wait_for_the_end() -> None:
    os.read(0, 1)
    os.killpg(os.getpid(), signal.SIGKILL)
