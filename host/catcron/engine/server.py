"""The engine's life: its socket, its clients, and when it ends."""

import asyncio
import contextlib
import functools
import logging
import logging.handlers
import os
from typing import Literal

from msgspec import Raw

from catcron import __version__
from catcron.engine.connection import Connection
from catcron.engine.methods import METHODS
from catcron.engine.ticker import next_look
from catcron.engine.wiring import Engine
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.status import PROTOCOL, RUN_GRACE_SECONDS, Hello
from catcron.rpc.peer import SharedCommit
from catcron.system import build, listen, paths, signals, upgrades
from catcron.system.files import identity, is_same_file, rotate_log
from catcron.system.link import WELCOME
from catcron.tasks.clock import Clock

LINGER_SECONDS = 3.0
LOAD_AFTER_SECONDS = 0.5
LOG_BYTES = 1_000_000

Ending = Literal["stopped", "files gone", "upgraded"]

log = logging.getLogger(__name__)


def run_engine(persistent: bool, clock: Clock | None = None) -> Ending:
    """Serve until told to stop or, unless persistent, until idle. The caller holds the lock.

    After "upgraded", the caller starts the new code in its place.
    """
    lock = identity(paths.lock_file())
    try:
        listen.enter_home()
        if not is_same_file(paths.lock_file(), lock):
            return "files gone"
        _open_log()
        with asyncio.Runner(loop_factory=listen.new_loop) as runner:
            ending = runner.run(Server(persistent, lock).serve(clock or Clock()))
    except (OSError, CatcronError):
        if is_same_file(paths.lock_file(), lock):
            raise
        return "files gone"  # The folder went while its files were being opened.
    if ending == "upgraded" and not upgrades.wait_for_installer():
        log.error("catcron's package was removed or is broken, so no engine takes over")
        return "stopped"
    return ending


def _open_log() -> None:
    handler = logging.handlers.RotatingFileHandler(
        paths.log_file(), maxBytes=LOG_BYTES, backupCount=2, encoding="utf-8"
    )
    handler.rotator = rotate_log
    logging.basicConfig(
        handlers=[handler],
        level=logging.INFO,
        format="%(asctime)s %(levelname)s %(message)s",
        force=True,
    )
    logging.raiseExceptions = False  # A full disk must not also fill stderr.


class Server:
    def __init__(self, persistent: bool, lock: object) -> None:
        self._persistent = persistent
        self._lock = lock
        self._connections: set[Connection] = set()
        self._stopping = asyncio.Event()
        self._ending: Ending = "stopped"
        self._idle_timer: asyncio.TimerHandle | None = None
        self._hand_over_by: float | None = None
        self.engine: Engine | None = None
        # Why the database will not open. Each client is told, since it has no other way to know.
        self._failure: CatcronError

    async def serve(self, clock: Clock) -> Ending:
        loop = asyncio.get_running_loop()
        try:
            self.engine = Engine(clock)
        except CatcronError as error:
            log.error("%s", error)
            if self._persistent:
                raise
            self._failure = error
        signals.call_on_ending(loop, self._stopping.set)
        with contextlib.closing(listen.Listener(lambda: _Client(self))) as listener:
            with contextlib.suppress(FileNotFoundError):  # Just removed: the next look mends it.
                await listener.keep_open()
            log.info("engine %s started, pid %d", __version__, os.getpid())
            self._stop_when_idle(LINGER_SECONDS)
            loading = loop.create_task(_load_handlers())
            await self._stay_reachable(listener)
            loading.cancel()
        await self._shut_down()
        return self._ending

    def admit(self, connection: Connection) -> bool:
        self._stop_if_upgraded()
        if not self._stopping.is_set():
            self._connections.add(connection)
        return connection in self._connections

    def dispatch(self, connection: Connection, method: str, params: Raw) -> object:
        if method == "hello":
            return Hello(PROTOCOL, __version__, os.getpid(), build.STAMP, self._persistent)
        if method == "engine.stop" and connection.caller.kind == "user":
            self._stopping.set()
            return None
        if method not in METHODS:
            raise CatcronError("methodNotFound", f"there is no method “{clip(method)}”")
        if not self.engine:
            raise CatcronError(self._failure.code, str(self._failure))
        return self.engine.call(connection, method, params)

    def closed(self, connection: Connection) -> None:
        self._connections.discard(connection)
        if not self.engine:
            self._stop_when_idle(0)  # So that a mended file is picked up at once.
        elif not self._stopping.is_set():
            self.engine.forget(connection)
            self._stop_when_idle(LINGER_SECONDS)

    async def _stay_reachable(self, listener: listen.Listener) -> None:
        """Until it is time to stop. A socket can be made again; the other files cannot."""
        while True:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout_at(next_look(asyncio.get_running_loop().time())):
                    await self._stopping.wait()
                    return
            if not self._has_its_files():
                log.error("the lock or the database was removed or replaced")
                self._stop("files gone")
                return
            self._stop_if_upgraded()
            with contextlib.suppress(OSError):
                await listener.keep_open()

    def _stop(self, ending: Ending) -> None:
        if not self._stopping.is_set():
            self._ending = ending
            self._stopping.set()

    def _stop_if_upgraded(self) -> None:
        """Once the runs in progress have ended, or have had their time. No others start."""
        now = asyncio.get_running_loop().time()
        if self._hand_over_by is None:
            if not build.is_replaced():
                return
            log.info("catcron was upgraded, so this engine hands over")
            self._hand_over_by = now + RUN_GRACE_SECONDS
        has_runs = self.engine and self.engine.has_runs()
        if now > self._hand_over_by or not has_runs:
            self._stop("upgraded")

    def _has_its_files(self) -> bool:
        has_database = not self.engine or self.engine.has_its_database()
        return has_database and is_same_file(paths.lock_file(), self._lock)

    def _stop_when_idle(self, delay: float) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        if not self._persistent and not self._connections:
            self._idle_timer = asyncio.get_running_loop().call_later(delay, self._stop_if_idle)

    def _stop_if_idle(self) -> None:
        if self.engine and self.engine.has_work():
            now = asyncio.get_running_loop().time()
            self._stop_when_idle(next_look(now) - now)
        elif not self._connections:
            self._stopping.set()

    async def _shut_down(self) -> None:
        if self.engine:
            # What cannot be written now is reported as interrupted by the next engine.
            with contextlib.suppress(CatcronError):
                self.engine.shut_down()
        for connection in list(self._connections):
            connection.close()
        await asyncio.sleep(0.01)  # For last answers to leave and cancelled workers to be killed.
        if self.engine:
            self.engine.close()
        log.info("engine stopped")


class _Client(Connection):
    """A connection that tells the server and its engine what becomes of it."""

    def __init__(self, server: Server) -> None:
        super().__init__(functools.partial(server.dispatch, self))
        self._server = server

    def shared_commit(self, method: str) -> SharedCommit | None:
        may_share = method in METHODS and METHODS[method].shares_commit
        return self._server.engine.shared_commit() if may_share and self._server.engine else None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        if self._server.admit(self):
            self.transport.write(WELCOME)
        else:
            self.transport.close()

    def reads_again(self) -> None:
        super().reads_again()
        if engine := self._server.engine:
            engine.contexts.resume(self)

    def fell_silent(self) -> None:
        if engine := self._server.engine:
            engine.contexts.close_connection(self)
        super().fell_silent()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._server.closed(self)


async def _load_handlers() -> None:
    """Soon after the start, since an upgrade may replace their files while this engine runs."""
    await asyncio.sleep(LOAD_AFTER_SECONDS)
    for method in METHODS.values():
        _ = method.handler
        await asyncio.sleep(0.001)
