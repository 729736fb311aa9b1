"""The worker processes. One is reused after a job that ended cleanly, and otherwise killed."""

import asyncio
import logging
from asyncio.subprocess import Process
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Raw

from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs import Spent
from catcron.protocol.structs import R, Request, decode
from catcron.rpc.peer import Peer
from catcron.system import spawn
from catcron.worker.jobs import module_of

IDLE_SECONDS = 75
# For each module of jobs.
MOST_IDLE = 4
MAX_LOGGED_BYTES = 200_000
# Watched from here and not set in the kernel, whose limit would also bind the programs that a
# worker starts, and would make a C library abort with no word of why.
MAX_MEMORY_MB = 1024
WEIGH_SECONDS = 0.1

# What a job may ask of the engine while it works. A function may return a coroutine.
Answers = Mapping[type[Request[Any]], Callable[[Any], object]]

log = logging.getLogger(__name__)


class Worker(Peer):
    def __init__(self) -> None:
        super().__init__(self._answer_worker)
        self._process: Process | None = None
        self._answers: Answers = {}
        self._spent = False
        self._is_too_large = False
        self._weighing: asyncio.TimerHandle | None = None

    @property
    def is_reusable(self) -> bool:
        return self.can_reply and not self._spent

    async def perform(self, job: Request[R], seconds: float | None, answers: Answers) -> R:
        self._answers = answers
        try:
            self._process = self._process or await self._start()
            self._weigh()
            return await self.ask(job, seconds)
        except CatcronError as error:
            if self._is_too_large:
                raise CatcronError(
                    "limitExceeded", f"the work passed its limit of {MAX_MEMORY_MB:,} MB of memory"
                ) from None
            if not self.can_reply and error.code == "disconnected":
                raise CatcronError("internal", "the worker process died") from None
            # After these it may still be at work, or in a state that nobody planned for.
            self._spent |= error.code in ("timeout", "internal")
            raise
        except BaseException:
            self._spent = True
            raise
        finally:
            self._answers = {}
            if self._weighing:
                self._weighing.cancel()

    def kill(self) -> None:
        self.fell_silent()
        self.close()

    def fell_silent(self) -> None:
        # At once and only once: later, its process id may be another program's.
        if self._process:
            spawn.kill_with_children(self._process)
            self._process = None
        super().fell_silent()

    async def _start(self) -> Process:
        process = await spawn.start_worker(self)
        if not self.can_reply:  # It has died already, before `fell_silent` could know of it.
            spawn.kill_with_children(process)
            raise CatcronError("disconnected", "the worker did not start")
        self._logging = asyncio.create_task(_copy_to_log(process))
        return process

    def _weigh(self) -> None:
        if self._process and spawn.memory_of(self._process) > MAX_MEMORY_MB << 20:
            self._is_too_large = True
            self.kill()
        else:
            self._weighing = asyncio.get_running_loop().call_later(WEIGH_SECONDS, self._weigh)

    def _answer_worker(self, method: str, params: Raw) -> object:
        if method == Spent.wire_name:
            self._spent = True
            return None
        for kind, answer in self._answers.items():
            if kind.wire_name == method:
                return answer(decode(params, kind))
        raise CatcronError("methodNotFound", f"this job may not call {method}")


class Workers:
    def __init__(self) -> None:
        self._idle: defaultdict[str, dict[Worker, asyncio.TimerHandle]] = defaultdict(dict)

    async def run(
        self, job: Request[R], seconds: float | None, answers: Answers | None = None
    ) -> R:
        """Cancelling this, or running out of `seconds`, kills the worker and its children."""
        module = module_of(type(job))
        worker = self._take(module)
        try:
            return await worker.perform(job, seconds, answers or {})
        finally:
            self._put_back(module, worker)

    def close(self) -> None:
        for module, idle in self._idle.items():
            for worker in list(idle):
                self._retire(module, worker)

    def _take(self, module: str) -> Worker:
        while self._idle[module]:
            worker, timer = self._idle[module].popitem()
            timer.cancel()
            if worker.is_reusable:
                return worker
            worker.kill()
        return Worker()

    def _put_back(self, module: str, worker: Worker) -> None:
        if not worker.is_reusable or len(self._idle[module]) >= MOST_IDLE:
            worker.kill()
            return
        loop = asyncio.get_running_loop()
        self._idle[module][worker] = loop.call_later(IDLE_SECONDS, self._retire, module, worker)

    def _retire(self, module: str, worker: Worker) -> None:
        self._idle[module].pop(worker).cancel()
        worker.kill()


async def _copy_to_log(process: Process) -> None:
    assert process.stderr
    logged = 0
    while output := await process.stderr.read(1 << 16):
        if (logged := logged + len(output)) <= MAX_LOGGED_BYTES:
            log.error("worker %d: %s", process.pid, output.decode(errors="replace").rstrip())
