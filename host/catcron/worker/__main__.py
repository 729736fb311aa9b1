"""A worker: it does the engine's jobs, mostly one at a time, and never outlives the engine."""

import contextlib
import logging
import pkgutil
import sys
import threading

from catcron import __version__, retry
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.base import Ping, Spent
from catcron.protocol.structs import decode
from catcron.rpc import messages
from catcron.rpc.client import Client
from catcron.system import lifeline
from catcron.worker.jobs import JOBS, SHARING

THREAD_END_SECONDS = 0.05

_sending = threading.Lock()
log = logging.getLogger("catcron.worker")


def main() -> None:
    if sys.argv[2:] != [__version__]:
        _replace_the_engine()
    line = lifeline.attach_to_engine()
    engine = Client(line, line)
    # The engine copies our stderr to its log. Libraries stay quiet: they may quote a secret.
    logging.getLogger().addHandler(logging.NullHandler())
    logging.getLogger("catcron").addHandler(logging.StreamHandler())
    own_threads = set(threading.enumerate())
    try:
        while True:
            request = engine.receive()
            if request.method == Ping.wire_name and isinstance(request.id, int):
                _send_aside(messages.result(request.id, None), engine)
                continue
            if request.method in SHARING:
                threading.Thread(target=_perform_aside, args=(request, engine), daemon=True).start()
                continue
            reply = _perform(request, engine)
            if _has_stuck_thread(own_threads):
                engine.ask(Spent())
            engine.send(reply)
    except CatcronError:  # The engine has hung up.
        lifeline.wait_for_the_end()


def _replace_the_engine() -> None:
    """The package was upgraded under it, so its jobs may mean something else to this code.

    Its run then ends as interrupted, which does not count against the task.
    """
    from catcron.system.upgrades import hand_over

    hand_over()
    sys.exit("this worker is of another version than its engine: run `catcron install`")


def _perform(request: messages.Envelope, engine: Client) -> bytes:
    assert isinstance(request.id, int)
    try:
        kind = next(kind for kind in JOBS if kind.wire_name == request.method)
        function = pkgutil.resolve_name(JOBS[kind])
        return messages.result(request.id, function(decode(request.params, kind), engine))
    except CatcronError as error:
        return messages.failure(request.id, error)
    except Exception as error:
        log.exception("the job %s failed", request.method)
        return messages.failure(request.id, CatcronError.from_bug(error))


def _perform_aside(request: messages.Envelope, engine: Client) -> None:
    _send_aside(_perform(request, engine), engine)


def _send_aside(reply: bytes, engine: Client) -> None:
    with _sending, contextlib.suppress(CatcronError):
        if retry.abandoned.is_set():
            engine.send(messages.request(None, Spent.wire_name, Spent()))
        engine.send(reply)


def _has_stuck_thread(own_threads: set[threading.Thread]) -> bool:
    """A call that was given up on, such as one to a hung keyring, ends only with the process."""
    for thread in set(threading.enumerate()) - own_threads:
        thread.join(THREAD_END_SECONDS)
        if thread.is_alive():
            return True
    return False


main()
