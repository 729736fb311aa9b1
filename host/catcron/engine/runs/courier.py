"""Emptying the outbox. Each channel has a round of its own, so a dead one delays no other.

A message leaves the outbox only after its channel has taken it, so a kill in between sends it twice
and never loses it.
"""

import asyncio
import contextlib
import logging

from catcron.engine.runs.pool import Workers
from catcron.protocol.browser import Notice
from catcron.protocol.channels import Channel, Message, SendToService, WriteNote
from catcron.protocol.errors import CatcronError, clip
from catcron.store.outbox import Parcel
from catcron.store.settings import SettingsFile
from catcron.store.tables import Store
from catcron.tasks.clock import Clock

SEND_SECONDS = 90
FIRST_WAIT_MS = 5000
LONGEST_WAIT_MS = 15 * 60_000
GIVE_UP_MS = 24 * 3_600_000
# After a failure, so that a long backlog does not hammer a channel that is down.
REST_SECONDS = 1
# Timers stand still while the machine sleeps.
LONGEST_SLEEP_SECONDS = 30

log = logging.getLogger(__name__)


class Courier:
    def __init__(
        self, store: Store, clock: Clock, settings: SettingsFile, workers: Workers
    ) -> None:
        self._store = store
        self._clock = clock
        self._settings = settings
        self._workers = workers
        self._rounds: dict[str, asyncio.Task[None]] = {}
        self._news: dict[str, asyncio.Event] = {}
        self._waking: asyncio.Handle | None = None
        self._stopped = False

    def is_busy(self) -> bool:
        return bool(self._rounds or self._waking)

    def wake(self) -> None:
        """Look at the outbox once the present transaction has ended."""
        self._waking = self._waking or asyncio.get_running_loop().call_soon(self._start_rounds)

    def try_again(self, name: str) -> None:
        """The user has changed the channel, or seen it work, so its messages need not wait."""
        with self._store.transaction():
            self._store.outbox.make_due(name)
        self.wake()

    def stop(self) -> None:
        self._stopped = True
        for task in self._rounds.values():
            task.cancel()

    async def send(self, name: str, channel: Channel, message: Message) -> None:
        job = (
            WriteNote(channel.folder, message)
            if channel.folder
            else SendToService(name, channel.url, message)
        )
        await self._workers.run(job, SEND_SECONDS)

    def _start_rounds(self) -> None:
        self._waking = None
        for name in [] if self._stopped else self._store.outbox.channels():
            self._news.setdefault(name, asyncio.Event()).set()
            if name not in self._rounds:
                self._rounds[name] = asyncio.create_task(self._make_round(name))

    async def _make_round(self, name: str) -> None:
        try:
            while parcel := self._store.outbox.first(name):
                wait = parcel.next_try - self._clock.now()
                # A wait longer than any that is planned means that the clock was set back.
                if 0 < wait <= LONGEST_WAIT_MS:
                    await self._sleep(name, min(wait / 1000, LONGEST_SLEEP_SECONDS))
                else:
                    await self._deliver(parcel)
        finally:
            del self._rounds[name], self._news[name]

    async def _sleep(self, name: str, seconds: float) -> None:
        self._news[name].clear()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._news[name].wait()

    async def _deliver(self, parcel: Parcel) -> None:
        channel = self._settings.current().channels.get(parcel.channel)
        if channel is None:
            await self._record(parcel, "the channel was removed", is_last=True)
            return
        try:
            await self.send(parcel.channel, channel, parcel.message)
        except CatcronError as error:
            # By when the try was planned, so that a machine that slept through the day gets two.
            is_last = parcel.next_try > parcel.message.time + GIVE_UP_MS
            await self._record(parcel, str(error), is_last)
            if is_last:
                self._tell_of_loss(parcel, str(error))
            await asyncio.sleep(REST_SECONDS)
        else:
            await self._record(parcel, None, is_last=True)

    async def _record(self, parcel: Parcel, error: str | None, is_last: bool) -> None:
        """Waits out a full disk, since the message would otherwise be sent again and again."""
        await asyncio.sleep(0)
        while True:
            try:
                with self._store.transaction():
                    self._write(parcel, error, is_last)
            except CatcronError:
                await asyncio.sleep(REST_SECONDS)
            else:
                return

    def _write(self, parcel: Parcel, error: str | None, is_last: bool) -> None:
        if error and not is_last:
            wait = min(FIRST_WAIT_MS << min(parcel.tries, 20), LONGEST_WAIT_MS)
            self._store.outbox.postpone(parcel.number, self._clock.now() + wait, error)
        else:
            self._store.outbox.remove(parcel.number)
        # RUN

    def _tell_of_loss(self, parcel: Parcel, error: str) -> None:
        title = clip(parcel.message.title)
        log.warning("gave up on sending %r to %s: %s", title, parcel.channel, error)
        with contextlib.suppress(CatcronError):
            self._store.notices.add(Notice(title, f"Not sent to {parcel.channel}: {error}"))
