"""Having a worker read the `==UserConfig==` of each script that is new to this release."""

import asyncio
import logging
from collections.abc import Callable

from catcron.engine.runs.pool import Workers
from catcron.protocol.errors import CatcronError
from catcron.protocol.scripts import Script
from catcron.protocol.user_config import UserConfig
from catcron.scripts.header import config_block
from catcron.scripts.registry import Registry

READ_SECONDS = 30

log = logging.getLogger(__name__)


class ConfigReader:
    def __init__(self, registry: Registry, workers: Workers, on_read: Callable[[], None]) -> None:
        self._registry = registry
        self._workers = workers
        self._on_read = on_read
        self._reading: asyncio.Task[None] | None = None
        registry.on_change = self._start
        self._start()

    async def read(self, source: str) -> UserConfig:
        job = config_block(source)
        try:
            return await self._workers.run(job, READ_SECONDS) if job else UserConfig([], [])
        except CatcronError as error:
            return UserConfig([], [f"==UserConfig== was not read ({error}): install it again"])

    async def complete(self, script_id: str) -> Script:
        """The script, once its config has been read."""
        if self._reading:
            await asyncio.shield(self._reading)
        return self._registry.require(script_id)

    def _unread(self) -> Script | None:
        return next((script for script in self._registry.all() if script.config is None), None)

    def _start(self) -> None:
        if self._reading is None:
            self._reading = asyncio.create_task(self._read_all())

    async def _read_all(self) -> None:
        try:
            if not self._unread():
                return
            while script := self._unread():
                config = await self.read(self._registry.code(script).source)
                now = self._registry.find(script.id)
                if now and now.revision == script.revision:
                    self._registry.set_config(now, config)
            self._on_read()
        except CatcronError as error:
            log.error("%s", error)
        finally:
            self._reading = None
