"""Keeping scripts' passwords in the keyring, and a copy of them in memory.

Workers do the keyring's part, in the background. Only what needs a password waits for it.
"""

import asyncio
import logging
from collections.abc import Callable
from typing import TypeVar

from catcron.engine.workers.pool import Workers
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.keyring import KEYRING_SECONDS, ReadSecrets, RemoveSecrets, SavePassword
from catcron.protocol.reasons import Why, Words, words_of
from catcron.protocol.structs import Eventually
from catcron.scripts.registry import Registry
from catcron.scripts.values import storage_of
from catcron.store.key_marks import is_marked
from catcron.store.tables import Store

T = TypeVar("T")

FIRST_RETRY_SECONDS = 10
# Each try may make a locked keyring ask for its password.
LONGEST_RETRY_SECONDS = 900

log = logging.getLogger(__name__)


class Passwords:
    def __init__(self, store: Store, registry: Registry, workers: Workers) -> None:
        self._table = store.values
        self._database = store.database
        self._registry = registry
        self._workers = workers
        self._syncing: asyncio.Task[None] | None = None
        self._is_behind = False
        # Clear while the keyring is about to be read, or being read.
        self._has_answered = asyncio.Event()
        self._problem: Words = ""
        # The scripts whose cards already show the problem.
        self._reported: set[str] = set()
        self._retry: asyncio.TimerHandle | None = None
        self._retry_seconds = FIRST_RETRY_SECONDS
        # What no keyring here can hold. It stays in the database.
        self._unkept: set[tuple[str, str, str]] = set()
        self._table.on_password_change = self._changed
        self._start()

    def are_unread(self, script_id: str | None) -> bool:
        script = self._registry.find(script_id)
        return bool(script and self._table.unread(storage_of(script)))

    def once_read(self, script_id: str, work: Callable[[], T]) -> Eventually[T]:
        """Do what needs the script's passwords: at once, unless they are still in the keyring."""

        async def later() -> T:
            await self._require(script_id)
            return work()

        return later() if self.are_unread(script_id) else work()

    async def read(self, script_id: str | None) -> None:
        """For the user or a run, which should not wait for the next try that is planned."""
        if script_id and self.are_unread(script_id):
            self._start()
            await self._require(script_id)

    async def move_now(self) -> None:
        """Return once the passwords are in the keyring, or it has refused them."""
        await asyncio.shield(self._start())

    def is_busy(self) -> bool:
        return self._syncing is not None

    def stop(self) -> None:
        self._table.on_password_change = lambda: None
        if self._syncing:
            self._syncing.cancel()
        if self._retry:
            self._retry.cancel()

    async def _require(self, script_id: str) -> None:
        await self._has_answered.wait()
        if not self.are_unread(script_id):
            return
        error = Why.passwordsUnread.error(self._problem)
        if script_id not in self._reported:
            self._reported.add(script_id)
            self._registry.report(self._registry.require(script_id), words_of(error))
        raise error

    def _changed(self) -> None:
        if not self._retry:
            self._start()

    def _start(self) -> asyncio.Task[None]:
        self._is_behind = True
        if self._retry:
            self._retry.cancel()
            self._retry = None
        if not self._syncing:
            self._has_answered.clear()
            self._syncing = asyncio.create_task(self._sync())
        return self._syncing

    async def _sync(self) -> None:
        try:
            if entries := self._table.unread_entries():
                found = await self._workers.run(ReadSecrets(entries), KEYRING_SECONDS)
                self._table.from_keyring |= found
            self._has_answered.set()
            while self._is_behind:
                self._is_behind = False
                await self._remove_unused()
                await self._move_plain()
            self._retry_seconds = FIRST_RETRY_SECONDS
        except (CatcronError, OSError) as error:
            log.warning("scripts' passwords wait for the keyring: %s", error)
            self._problem = words_of(error)
            self._retry = asyncio.get_running_loop().call_later(self._retry_seconds, self._start)
            self._retry_seconds = min(2 * self._retry_seconds, LONGEST_RETRY_SECONDS)
        finally:
            self._has_answered.set()
            self._syncing = None

    async def _move_plain(self) -> None:
        self._unkept.intersection_update(plain := self._table.plain_passwords())
        for row in set(plain) - self._unkept:
            storage, name, password = row
            entry = self._table.add_entry()
            if await self._workers.run(SavePassword(entry, password), KEYRING_SECONDS):
                self._table.move_to_entry(storage, name, password, entry)
            else:
                self._unkept.add(row)
            self._is_behind = True
        if self._table.from_keyring and not self._database.clear_log():
            raise CatcronError("storage", "an export is reading the database's older pages")

    async def _remove_unused(self) -> None:
        for entry in self._table.unused_entries():
            if is_marked(entry):
                await self._workers.run(RemoveSecrets([entry]), KEYRING_SECONDS)
            self._table.remove_entry(entry)
