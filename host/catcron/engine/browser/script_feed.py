"""Keeping each browser's scripts the same as the installed ones."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

import msgspec

from catcron.engine.connection import Connection
from catcron.protocol.browser.scripts import KeepScripts, PutScript
from catcron.protocol.browser.tabs import Family
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.scripts import GuardLoops
from catcron.protocol.scripts import Injection, Script
from catcron.scripts.installer import Installer
from catcron.scripts.registry import Registry

GUARD_SECONDS = 30

# Runs the job in a worker, for at most so many seconds.
Guard = Callable[[GuardLoops, float], Awaitable[str]]

log = logging.getLogger(__name__)


class ScriptFeeds:
    def __init__(self, registry: Registry, installer: Installer, guard: Guard) -> None:
        self._registry = registry
        self._installer = installer
        self._guard = guard
        self._feeds: dict[Connection, _Feed] = {}

    def start(self, connection: Connection, family: Family) -> None:
        self.stop(connection)
        self._installer.restore_crontab_tasks()
        guard = self._guard if family == "firefox" else None
        self._feeds[connection] = _Feed(connection, self._registry, guard)

    def stop(self, connection: Connection) -> None:
        if feed := self._feeds.pop(connection, None):
            feed.task.cancel()

    def send(self) -> None:
        if self._feeds:
            self._installer.restore_crontab_tasks()
        for feed in self._feeds.values():
            feed.is_behind.set()


class _Feed:
    """Each changed script by itself, once the browser has taken the one before."""

    def __init__(self, connection: Connection, registry: Registry, guards: Guard | None) -> None:
        """`guards` puts checks into the loops of background scripts."""
        self._connection = connection
        self._registry = registry
        self._guards = guards
        self._sent: dict[str, tuple[Script, str | None]] = {}
        self.is_behind = asyncio.Event()
        self.is_behind.set()
        self.task = asyncio.create_task(self._feed())

    async def _feed(self) -> None:
        while await self.is_behind.wait():
            self.is_behind.clear()
            wanted = self._registry.runnable()
            for script in wanted:
                try:
                    await self._put_if_changed(script)
                except CatcronError as error:
                    log.warning("script %s did not reach a browser: %r", script.id, str(error))
            self._sent = {each.id: self._sent[each.id] for each in wanted if each.id in self._sent}
            self._connection.notify(KeepScripts(list(self._sent)))

    async def _put_if_changed(self, script: Script) -> None:
        # By identity: an install makes a new one, also when only a library's text differs.
        if self._registry.find(script.id) is not script:
            return  # It has changed since this round began, so another round follows.
        task_id = self._registry.crontab_task_id(script)
        sent, sent_task_id = self._sent.get(script.id, (None, None))
        if sent is not script or sent_task_id != task_id:
            injection = await self._guarded(self._registry.injection(script))
            await asyncio.sleep(0)  # Reading a long script and sending it each take a while.
            await self._connection.ask(PutScript(injection), seconds=None)
            self._sent[script.id] = script, task_id

    async def _guarded(self, injection: Injection) -> Injection:
        code = injection.code
        if self._guards and injection.script.background and ("for" in code or "while" in code):
            try:
                code = await self._guards(GuardLoops(code), GUARD_SECONDS)
            except (CatcronError, OSError) as error:
                log.warning("script %s runs with no loop guards: %r", injection.script.id, error)
        return msgspec.structs.replace(injection, code=code)
