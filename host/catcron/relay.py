"""`catcron-host`, the executable that a browser starts: it copies bytes to and from the engine."""

import _thread
import os
import sys

from catcron.system import link


def main() -> int:
    # Whatever else prints in this process must not land among the frames.
    frames_out = os.dup(1)
    os.dup2(2, 1)
    try:
        engine = link.connect_or_start()
    except OSError as error:
        print(f"catcron-host: {error}", file=sys.stderr)
        return 1
    input_ended = False

    def forward_input() -> None:
        nonlocal input_ended
        input_ended = _copy(0, engine)
        if input_ended:
            link.end_input(engine)

    _thread.start_new_thread(forward_input, ())
    if _copy(engine, frames_out) and input_ended:
        return 0
    print("catcron-host: the connection to the engine ended", file=sys.stderr)
    return 1


def _copy(source: int, target: int) -> bool:
    """Copy until the source ends (true) or either side breaks (false)."""
    try:
        while data := os.read(source, 1 << 16):
            while data:
                data = data[os.write(target, data) :]
    except OSError:
        return False
    return True
