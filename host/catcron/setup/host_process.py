"""A real `catcron-host`, started as a browser starts it."""

import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import IO, NamedTuple

from catcron.rpc.client import Client
from catcron.setup.installation import executable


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
        # Ctrl-C is ours to handle: the host would answer it with a traceback.
        process_group=0,
    ) as process:
        assert process.stdin
        assert process.stdout
        try:
            client = Client(process.stdout.fileno(), process.stdin.fileno())
            yield HostProcess(process, process.stdin, client)
        finally:
            process.kill()
