"""`catcron-host`, the executable that a browser starts: it copies bytes to and from the engine."""

import _thread
import os
import sys

from catcron.system import link

HELP = """\
catcron-host is started by a browser, after `catcron install`. It takes no options.
It speaks JSON-RPC on stdin and stdout, each message after its length in four bytes.
To try it by hand, use `catcron call METHOD` or `catcron stdio`. See the manual's
docs/reference/protocol.md."""


def main() -> int:
    if sys.argv[1:2] in (["-h"], ["--help"]):
        print(HELP, file=sys.stderr)
        return 0
    link.use_binary_stdio()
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
        input_ended = _copy(0, engine, to_engine=True)
        try:
            link.end_input(engine)
        except OSError:
            input_ended = False

    _thread.start_new_thread(forward_input, ())
    if _copy(engine, frames_out, to_engine=False) and input_ended:
        return 0
    print("catcron-host: the connection to the engine ended", file=sys.stderr)
    return 1


def _copy(source: int, target: int, to_engine: bool) -> bool:
    """Copy until the source ends (true) or either side breaks (false)."""
    read, write = (os.read, link.write) if to_engine else (link.read, os.write)
    try:
        while data := read(source, 1 << 16):
            while data:
                data = data[write(target, data) :]
    except OSError:
        return False
    return True
