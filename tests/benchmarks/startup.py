"""From starting the host to its first reply."""

import struct
import subprocess
import sys
import time
from pathlib import Path

from tests.benchmarks.tools import compare, fresh_home
from tests.support.host import BIN, until

ROUNDS = 30
REQUEST = b'{"jsonrpc": "2.0", "id": 1, "method": "task.get", "params": {"id": "x"}}'
ECHO = [sys.executable, Path(__file__).with_name("echo_host.py")]
IMPORTS = [sys.executable, "-c", "import asyncio, sqlite3, msgspec, croniter; print(flush=True)"]


def first_output(home, command):
    start = time.perf_counter()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(command, env=home.env, **pipes) as process:
        process.stdin.write(struct.pack("=I", len(REQUEST)) + REQUEST)
        assert process.stdout.read(1)
        elapsed = time.perf_counter() - start
        process.communicate()
    return elapsed * 1000


def cold_start(home):
    home.catcron("stop")
    until(lambda: not home.processes())
    return first_output(home, [BIN / "catcron-host"])


def measure():
    with fresh_home() as home:
        host = home.host()
        host.call("hello")
        commands = [[BIN / "catcron-host"], ECHO]
        ours, echo = zip(
            *[[first_output(home, c) for c in commands] for _ in range(ROUNDS)], strict=True
        )
        yield compare("engine running", ours, "echo host", echo)
        host.close()
        pairs = [(cold_start(home), first_output(home, IMPORTS)) for _ in range(ROUNDS)]
        ours, imports = zip(*pairs, strict=True)
        yield compare("engine not running", ours, "the imports alone", imports)
