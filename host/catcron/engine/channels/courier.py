"""Emptying the outbox. Each channel has a round of its own, so a dead one delays no other.

A message leaves the outbox only after its channel has taken it, and each part that a target takes
is recorded before the next is sent. So a kill repeats at most one part, and loses none.
"""

import asyncio
import contextlib
from collections.abc import Callable

from catcron.engine.workers.pool import Workers
from catcron.protocol.channels import (
    Channel,
    ChannelMessage,
    KeepReceipt,
    SendToService,
    Shortfall,
    WriteNote,
)
from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import Why, words_of
from catcron.store.outbox import Parcel
from catcron.store.settings import SettingsFile
from catcron.store.tables import Store
from catcron.tasks.clock import Clock
from catcron.tasks.deliveries import Deliveries

SEND_SECONDS = 90
# After a failure, so that a long backlog does not hammer a channel that is down.
REST_SECONDS = 1
# Timers stand still while the machine sleeps.
LONGEST_SLEEP_SECONDS = 30


class Courier:
    def __init__(
        self, store: Store, clock: Clock, settings: SettingsFile, workers: Workers
    ) -> None:
        self._store = store
        self._clock = clock
        self._settings = settings
        self._workers = workers
        self._deliveries = Deliveries(store)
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

    async def send(self, name: str, channel: Channel, message: ChannelMessage) -> None:
        """Send it now, and once, without the outbox."""
        job = SendToService(name, channel.url, message)
        if shortfall := await self._try(channel, job, keep=lambda _: None):
            raise CatcronError("network", shortfall.error)

    async def _try(
        self, channel: Channel, job: SendToService, keep: Callable[[KeepReceipt], object]
    ) -> Shortfall | None:
        if channel.folder:
            await self._workers.run(WriteNote(channel.folder, job.message), SEND_SECONDS)
            return None
        return await self._workers.run(job, SEND_SECONDS, {KeepReceipt: keep})

    def _start_rounds(self) -> None:
        self._waking = None
        for name in [] if self._stopped else self._store.outbox.channels():
            self._news.setdefault(name, asyncio.Event()).set()
            if name not in self._rounds:
                self._rounds[name] = asyncio.create_task(self._make_round(name))

    async def _make_round(self, name: str) -> None:
        try:
            while parcel := self._store.outbox.first(name):
                if wait := self._deliveries.wait_before(parcel, self._clock.now()):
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
        deliveries = self._deliveries
        channel = self._settings.current().channels.get(parcel.channel)
        if channel is None:
            await self._record(lambda: deliveries.give_up(parcel, Why.channelGone()))
            return

        async def keep(taken: KeepReceipt) -> None:
            await self._record(lambda: self._store.outbox.keep_receipt(parcel, taken.receipt))

        job = SendToService(
            parcel.channel, channel.url, parcel.message, parcel.receipts, parcel.lagging
        )
        try:
            shortfall = await self._try(channel, job, keep)
        except (CatcronError, OSError) as error:
            shortfall = Shortfall(words_of(error))
        if shortfall:
            await self._record(lambda: deliveries.failed(parcel, shortfall, self._clock.now()))
            await asyncio.sleep(REST_SECONDS)
        else:
            await self._record(lambda: deliveries.sent(parcel))

    async def _record(self, write: Callable[[], None]) -> None:
        """Waits out a full disk, since the message would otherwise be sent again and again."""
        while True:
            try:
                with self._store.transaction():
                    write()
            except CatcronError:
                await asyncio.sleep(REST_SECONDS)
            else:
                return await asyncio.sleep(0)
