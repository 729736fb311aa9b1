"""Having a worker read the `==UserConfig==` of each script that is new to this release."""

import asyncio
import copy
import logging
from collections.abc import Callable

from catcron.engine.workers.pool import Workers
from catcron.protocol.errors import CatcronError
from catcron.protocol.scripts import Script
from catcron.protocol.user_config import UserConfig
from catcron.scripts.header import config_block
from catcron.scripts.registry import Registry

READ_SECONDS = 30
FIRST_RETRY_SECONDS = 10
LONGEST_RETRY_SECONDS = 3600

log = logging.getLogger(__name__)


class ConfigReader:
    """A mistake in a block is a warning. If the worker itself fails, the block stays unread."""

    def __init__(self, registry: Registry, workers: Workers, on_read: Callable[[], None]) -> None:
        self._registry = registry
        self._workers = workers
        self._on_read = on_read
        self._reading: asyncio.Task[None] | None = None
        # By revision, why the last try failed, and which ones wait for the next.
        self._causes: dict[str, str] = {}
        self._resting: set[str] = set()
        self._retry: asyncio.TimerHandle | None = None
        self._retry_seconds = FIRST_RETRY_SECONDS
        registry.on_change = self._start
        self._start()

    async def read(self, source: str) -> UserConfig:
        """For a review, of which nothing is stored."""
        try:
            return await self._read(source)
        except CatcronError as error:
            return UserConfig([], [f"==UserConfig== was not read ({error})"])

    async def complete(self, script_id: str) -> Script:
        """The script, once its config has been read, or else with a last warning that says so."""
        if (revision := self._registry.require(script_id).revision) in self._resting:
            self._resting.remove(revision)
            self._start()
        if self._reading:
            await asyncio.shield(self._reading)
        script = self._registry.require(script_id)
        if script.config is not None:
            return script
        cause = self._causes.get(script.revision, "see `catcron logs`")
        shown = copy.copy(script)
        shown.warn(f"==UserConfig== was not read ({cause}). The script waits for another try")
        return shown

    async def require_read(self, script_id: str) -> Script:
        script = await self.complete(script_id)
        if script.config is None:
            raise CatcronError("internal", script.warnings[-1])
        return script

    async def _read(self, source: str) -> UserConfig:
        job = config_block(source)
        return await self._workers.run(job, READ_SECONDS) if job else UserConfig([], [])

    def _unread(self) -> Script | None:
        unread = (script for script in self._registry.all() if script.config is None)
        return next((script for script in unread if script.revision not in self._resting), None)

    def _start(self) -> None:
        if self._reading is None:
            self._reading = asyncio.create_task(self._read_all())

    async def _read_all(self) -> None:
        try:
            if not self._unread():
                return
            while script := self._unread():
                try:
                    await self._read_and_store(script)
                except CatcronError as error:
                    log.error("the ==UserConfig== of script %s was not read: %s", script.id, error)
                    self._causes[script.revision] = str(error)
                    self._resting.add(script.revision)
                    self._retry_later()
            self._on_read()
        except CatcronError as error:
            log.error("%s", error)
        finally:
            self._reading = None

    async def _read_and_store(self, script: Script) -> None:
        config = await self._read(self._registry.code(script).source)
        now = self._registry.find(script.id)
        if now and now.revision == script.revision:
            self._registry.set_config(now, config)

    def _retry_later(self) -> None:
        if self._retry is None:
            self._retry = asyncio.get_running_loop().call_later(
                self._retry_seconds, self._try_again
            )
            self._retry_seconds = min(2 * self._retry_seconds, LONGEST_RETRY_SECONDS)

    def _try_again(self) -> None:
        self._retry = None
        self._resting.clear()
        self._start()
