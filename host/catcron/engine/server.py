"""The engine's life: its socket, its clients, and when it ends."""

import asyncio
import contextlib
import logging
import logging.handlers
import os
import signal

from msgspec import Raw

from catcron import __version__, paths
from catcron.engine.call import Call
from catcron.engine.methods import METHODS
from catcron.engine.services import Services
from catcron.engine.session import Context, Session
from catcron.protocol.errors import CatcronError, clip
from catcron.tasks.clock import Clock

PROTOCOL_VERSION = 1
LINGER_SECONDS = 3.0
LOG_BYTES = 1_000_000

log = logging.getLogger(__name__)


def run_engine(persistent: bool, clock: Clock | None = None) -> None:
    """Serve until told to stop or, unless persistent, until idle. The caller holds the lock."""
    os.umask(0o077)
    if "CATCRON_HOME" in os.environ:
        os.environ["CATCRON_HOME"] = paths.home()  # It may have been relative.
    os.chdir(paths.make_home())
    handler = logging.handlers.RotatingFileHandler(
        paths.log_file(), maxBytes=LOG_BYTES, backupCount=2, encoding="utf-8"
    )
    logging.basicConfig(
        handlers=[handler], level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s"
    )
    logging.raiseExceptions = False  # A full disk must not also fill stderr.
    asyncio.run(Server(persistent).serve(clock or Clock()))


class Server:
    def __init__(self, persistent: bool) -> None:
        self._persistent = persistent
        self._build = paths.build_stamp()
        self._sessions: set[Session] = set()
        self._stopping = asyncio.Event()
        self._idle_timer: asyncio.TimerHandle | None = None
        # A database that will not open is explained to each client, who has no other way to know.
        self._engine: Services | CatcronError

    async def serve(self, clock: Clock) -> None:
        loop = asyncio.get_running_loop()
        try:
            self._engine = Services(self._sessions, clock)
        except CatcronError as error:
            log.error("%s", error)
            if self._persistent:
                raise
            self._engine = error
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            loop.add_signal_handler(number, self._stopping.set)
        _remove_socket()
        listener = await loop.create_unix_server(lambda: Session(self), paths.SOCKET_NAME)
        os.chmod(paths.SOCKET_NAME, 0o600)
        log.info("engine %s started, pid %d", __version__, os.getpid())
        self._stop_when_idle(LINGER_SECONDS)
        await self._stopping.wait()
        listener.close()
        _remove_socket()
        await self._shut_down()

    def admit(self, session: Session) -> bool:
        if not self._stopping.is_set():
            self._sessions.add(session)
        return session in self._sessions

    def dispatch(self, session: Session, method: str, params: Raw) -> object:
        if method == "hello":
            return {
                "protocol": PROTOCOL_VERSION,
                "version": __version__,
                "pid": os.getpid(),
                "build": self._build,
                "persistent": self._persistent,
            }
        if method == "engine.stop":
            self._stopping.set()
            return None
        if method not in METHODS:
            raise CatcronError("methodNotFound", f"there is no method “{clip(method)}”")
        if isinstance(self._engine, CatcronError):
            raise CatcronError(self._engine.code, str(self._engine))
        # The request must see runs that have just ended. If the disk is full, reads still work.
        with contextlib.suppress(CatcronError):
            self._engine.scheduler.settle()
        return METHODS[method](Call(self._engine, session), params)

    def context_ready(self, context: Context) -> None:
        if isinstance(self._engine, Services):
            self._engine.scheduler.listeners.reconsider(context)
            self._engine.ticker.wake()

    def context_closed(self, context: Context) -> None:
        if isinstance(self._engine, Services):
            self._engine.scheduler.listeners.remove_page(context)

    def session_closed(self, session: Session) -> None:
        self._sessions.discard(session)
        if isinstance(self._engine, CatcronError):
            self._stop_when_idle(0)  # So that a mended file is picked up at once.
        elif not self._stopping.is_set():
            self._engine.browsers.detach(session)
            self._stop_when_idle(LINGER_SECONDS)

    def _stop_when_idle(self, delay: float) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        if not self._persistent and not self._sessions:
            self._idle_timer = asyncio.get_running_loop().call_later(delay, self._stop_if_idle)

    def _stop_if_idle(self) -> None:
        if isinstance(self._engine, Services) and self._engine.scheduler.is_busy():
            self._stop_when_idle(LINGER_SECONDS)
        elif not self._sessions:
            self._stopping.set()

    async def _shut_down(self) -> None:
        if isinstance(self._engine, Services):
            # What cannot be written now is reported as interrupted by the next engine.
            with contextlib.suppress(CatcronError):
                self._engine.shut_down()
        for session in list(self._sessions):
            session.close()
        await asyncio.sleep(0.01)  # For last answers to leave and cancelled workers to be killed.
        if isinstance(self._engine, Services):
            self._engine.store.database.close()
        log.info("engine stopped")


def _remove_socket() -> None:
    with contextlib.suppress(FileNotFoundError):
        os.unlink(paths.SOCKET_NAME)
