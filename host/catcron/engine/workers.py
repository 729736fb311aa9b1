"""Running one job in a process of its own, which is killed when the job ends or is given up."""

import asyncio
import contextlib
import socket
import sys

from msgspec import Raw

from catcron.engine.peer import Handler, Peer
from catcron.protocol.errors import CatcronError


def _no_methods(method: str, params: Raw) -> None:
    raise CatcronError("methodNotFound", f"this job may not call {method}")


async def run_job(
    name: str, params: object, seconds: float | None, handler: Handler = _no_methods
) -> Raw:
    """Run a job from the table in `catcron.agent.__main__`. `handler` answers its requests."""
    ours, theirs = socket.socketpair()
    _, peer = await asyncio.get_running_loop().create_unix_connection(
        lambda: Peer(handler), sock=ours
    )
    with contextlib.closing(peer):
        with theirs:
            # Nothing is written to its stdin: the worker exits when that closes, as we die.
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "catcron.agent", str(theirs.fileno())),
                pass_fds=[theirs.fileno()],
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.DEVNULL,
                stderr=asyncio.subprocess.DEVNULL,
            )
        try:
            return await peer.request(name, params, seconds)
        except CatcronError as error:
            if not peer.can_reply and error.code == "disconnected":
                raise CatcronError("internal", "the worker process died") from None
            raise
        finally:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
