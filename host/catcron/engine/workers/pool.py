"""The worker processes. One is reused after a job that ended cleanly, and otherwise killed."""

import asyncio
import contextlib
import logging
from asyncio.subprocess import Process
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Raw

from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.base import Ping, Preparation, Spent
from catcron.protocol.reasons import Why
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
# One long call into a parser stops every thread of a worker that is shared.
STALL_SECONDS = 2
PING_SECONDS = 0.5

# What a job may ask of the engine while it works. A function may return a coroutine.
Answers = Mapping[type[Request[Any]], Callable[[Any], object]]

log = logging.getLogger(__name__)


class Worker(Peer):
    def __init__(self) -> None:
        super().__init__(self._answer_worker)
        self._process: Process | None = None
        self._answers: Answers = {}
        self._spent = False
        self._preparations: list[Preparation] = []
        self.preparing: asyncio.Task[None] | None = None
        self._is_too_large = False
        self._weighing: asyncio.TimerHandle | None = None
        self._minding: asyncio.Task[None] | None = None
        self.jobs = 0
        # It has had several jobs at a time, so none of them can be blamed for its death.
        self.was_shared = False

    @property
    def is_reusable(self) -> bool:
        return self.can_reply and not self._spent

    def has_had(self, preparation: Preparation | None) -> bool:
        return preparation in self._preparations

    def prepare(self, job: Preparation) -> None:
        """Have it do this once, ahead of any other job."""
        if not self.has_had(job):
            self._preparations.append(job)
            self.preparing = asyncio.create_task(self._prepare(job, self.preparing))

    async def perform(self, job: Request[R], seconds: float | None, answers: Answers) -> R:
        self._answers, self.was_shared = answers, self.jobs > 0
        self.jobs += 1
        try:
            if self.jobs == 1:
                self._weigh()
            if self.preparing:
                await asyncio.wait([self.preparing])
            if self.jobs > 1 and (not self._minding or self._minding.done()):
                self._minding = asyncio.create_task(self._kill_if_stalled())
            return await self._start_and_ask(job, seconds)
        except CatcronError as error:
            if self._is_too_large:
                raise Why.memoryLimit.error(MAX_MEMORY_MB) from None
            if not self.can_reply and error.code == "disconnected":
                raise Why.workerDied.error() from None
            # After these it may still be at work, or in a state that nobody planned for.
            self._spent |= error.code in ("timeout", "internal")
            raise
        except BaseException:
            self._spent = True
            raise
        finally:
            self._answers, self.jobs = {}, self.jobs - 1
            if self._weighing and not self.jobs:
                self._weighing.cancel()

    def kill(self) -> None:
        if self.preparing:
            self.preparing.cancel()
        self.fell_silent()
        self.close()

    def fell_silent(self) -> None:
        # At once and only once: later, its process id may be another program's.
        if self._process:
            spawn.kill_with_children(self._process)
            self._process = None
        super().fell_silent()

    async def _prepare(self, job: Preparation, earlier: asyncio.Task[None] | None) -> None:
        if earlier:
            await earlier
        # Whatever went wrong, the job that needed this will meet it again, and report it.
        with contextlib.suppress(CatcronError, OSError):
            await self._start_and_ask(job, None)
        if self.preparing is asyncio.current_task():
            self.preparing = None

    async def _start_and_ask(self, job: Request[R], seconds: float | None) -> R:
        if self.can_reply and not self._process:
            self._process = await self._start()
        return await self.ask(job, seconds)

    async def _start(self) -> Process:
        process = await spawn.start_worker(self)
        if not self.can_reply:  # It has died already, before `fell_silent` could know of it.
            spawn.kill_with_children(process)
            raise CatcronError("disconnected", "the worker did not start")
        self._logging = asyncio.create_task(_copy_to_log(process))
        return process

    async def _kill_if_stalled(self) -> None:
        try:
            while self.jobs > 1:
                await self.ask(Ping(), STALL_SECONDS)
                await asyncio.sleep(PING_SECONDS)
        except CatcronError:
            self.kill()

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
        self._groups: defaultdict[str, _Group] = defaultdict(_Group)

    async def run(
        self,
        job: Request[R],
        seconds: float | None,
        answers: Answers | None = None,
        preparation: Preparation | None = None,
    ) -> R:
        """Cancelling this, or running out of `seconds`, kills the worker and its children."""
        group = self._groups[module_of(type(job))]
        if preparation:
            await group.wait_for_a_place(preparation)
        worker = group.take(preparation)
        if worker.preparing:
            worker.preparing.add_done_callback(group.note_progress)
        try:
            return await worker.perform(job, seconds, answers or {})
        finally:
            group.put_back(worker)

    async def share(self, job: Request[R], seconds: float, preparation: Preparation) -> R:
        """For one of `SHARING`. If their worker dies or stalls, each is done again alone."""
        group = self._groups[module_of(type(job))]
        if not (group.shared and group.shared.is_reusable):
            group.shared = group.take(preparation)
        worker = group.shared
        try:
            return await worker.perform(job, seconds, {})
        except CatcronError:
            if worker.can_reply or not worker.was_shared:
                raise
        finally:
            if not worker.jobs:
                group.shared = None if group.shared is worker else group.shared
                group.put_back(worker)
        return await self.run(job, seconds, preparation=preparation)

    def prepare(self, job: Preparation, count: int) -> None:
        """Have this many workers ready for the jobs of its module, counting the busy ones."""
        group = self._groups[module_of(type(job))]
        for worker in [group.take(job) for _ in range(min(count - len(group.busy), MOST_IDLE))]:
            group.put_back(worker)

    def close(self) -> None:
        for group in self._groups.values():
            for worker in list(group.idle):
                group.retire(worker)


class _Group:
    """The workers for the jobs of one module."""

    def __init__(self) -> None:
        self.idle: dict[Worker, asyncio.TimerHandle] = {}
        self.busy: set[Worker] = set()
        # The busy one that takes more.
        self.shared: Worker | None = None
        self._queue = asyncio.Lock()
        self._progress = asyncio.Event()
        self._progress_at = 0.0

    async def wait_for_a_place(self, kind: Preparation) -> None:
        """Quick jobs then share one worker, and those behind a slow one soon get another."""
        with contextlib.suppress(TimeoutError):
            async with self._queue:
                while self.busy and not self.idle:
                    is_starting = all(each.preparing for each in self.busy)
                    may_grow = len(self.busy) < kind.most_workers and not is_starting
                    grow_at = self._progress_at + kind.patience_seconds if may_grow else None
                    self._progress.clear()
                    async with asyncio.timeout_at(grow_at):
                        await self._progress.wait()

    def note_progress(self, _: object = None) -> None:
        self._progress_at = asyncio.get_running_loop().time()
        self._progress.set()

    def take(self, preparation: Preparation | None) -> Worker:
        for dead in [each for each in self.idle if not each.is_reusable]:
            self.retire(dead)
        # The readiest, and of those the last used, so that the others can retire.
        worker = max(
            reversed(self.idle),
            key=lambda each: (each.has_had(preparation), not each.preparing),
            default=None,
        )
        if worker:
            self.idle.pop(worker).cancel()
        worker = worker or Worker()
        if preparation:
            worker.prepare(preparation)
        self.busy.add(worker)
        self.note_progress()
        return worker

    def put_back(self, worker: Worker) -> None:
        self.busy.remove(worker)
        self.note_progress()
        if worker.is_reusable and len(self.idle) < MOST_IDLE:
            loop = asyncio.get_running_loop()
            self.idle[worker] = loop.call_later(IDLE_SECONDS, self.retire, worker)
        else:
            worker.kill()

    def retire(self, worker: Worker) -> None:
        self.idle.pop(worker).cancel()
        worker.kill()


async def _copy_to_log(process: Process) -> None:
    assert process.stderr
    logged = 0
    while output := await process.stderr.read(1 << 16):
        if (logged := logged + len(output)) <= MAX_LOGGED_BYTES:
            log.error("worker %d: %s", process.pid, output.decode(errors="replace").rstrip())
