"""A real `catcron-host`, started as a browser starts it."""

import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import IO, Any, NamedTuple

from catcron.rpc.client import Client
from catcron.setup.installation import executable

# Ctrl-C is ours to handle: the host would answer it with a traceback.
_OWN_GROUP: dict[str, Any] = {"process_group": 0}
if sys.platform == "win32":
    _OWN_GROUP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}


class HostProcess(NamedTuple):
    process: subprocess.Popen[bytes]
    stdin: IO[bytes]
    client: Client


@contextmanager
def start_host(
    environment: Mapping[str, str] | None = None,
    stderr: IO[bytes] | None = None,
) -> Iterator[HostProcess]:
    with subprocess.Popen(
        [str(executable("catcron-host"))],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        env=environment,
        bufsize=0,
        **_OWN_GROUP,
    ) as process:
        assert process.stdin
        assert process.stdout
        try:
            client = Client(process.stdout.fileno(), process.stdin.fileno())
            yield HostProcess(process, process.stdin, client)
        finally:
            process.kill()
