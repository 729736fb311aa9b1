"""A run's messages to channels: putting them in the outbox, and what becomes of each try.

Callers hold a transaction.
"""

from collections.abc import Mapping

from catcron.protocol.browser.scripts import Notice
from catcron.protocol.channels import ChannelMessage, Shortfall, State
from catcron.protocol.reasons import Why, Words, text_and_reason
from catcron.protocol.tasks import Delivery, Run
from catcron.store.outbox import Parcel
from catcron.store.tables import Store
from catcron.tasks.summaries import Summaries

MAX_PENDING = 10_000
FIRST_WAIT_MS = 5000
LONGEST_WAIT_MS = 15 * 60_000
GIVE_UP_MS = 24 * 3_600_000
# A message whose content is refused holds up the task's newer ones for this long, and this many
# tries. Some services answer in the same way when they limit the rate, for up to ten minutes.
GIVE_WAY_MS = 30 * 60_000
GIVE_WAY_TRIES = 8


class Deliveries:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._summaries = Summaries(store.outbox)

    def queue(
        self, run: Run, messages: Mapping[str, ChannelMessage], state: State | None = None
    ) -> None:
        """The messages are by channel. With a `state`, they tell of nothing but that."""
        by_channel = {each.channel: each for each in run.deliveries or []}
        for channel, message in messages.items():
            if self._store.outbox.count(channel) >= MAX_PENDING:
                delivery = Delivery(channel, "failed", f"{MAX_PENDING:,} messages were pending")
            elif self._summaries.take(channel, run.task_id, message, state):
                delivery = Delivery(channel, "pending")
            else:
                error = self._store.outbox.add(channel, run.task_id, message)
                delivery = Delivery(channel, "pending", *text_and_reason(error))
            by_channel[channel] = delivery
        if messages:
            run.deliveries = list(by_channel.values())
            self._store.runs.amend(run)

    def wait_before(self, parcel: Parcel, now: int) -> int:
        wait = parcel.next_try - now
        # One longer than any that is planned means that the clock was set back.
        return wait if 0 < wait <= LONGEST_WAIT_MS else 0

    def sent(self, parcel: Parcel) -> None:
        self._store.outbox.remove(parcel)
        self._note(parcel, Delivery(parcel.channel, "sent"))

    def failed(self, parcel: Parcel, shortfall: Shortfall, now: int) -> None:
        error = shortfall.error
        if self._is_hopeless(parcel, shortfall):
            self.give_up(parcel, error)
            text = Why.notSent(parcel.channel, error)
            run = self._store.runs.get(parcel.message.run_id or "")
            about = (run.task_id, run.id) if run else (None, None)
            self._store.notices.add(Notice(parcel.message.title, text, *about))
            return
        wait = min(FIRST_WAIT_MS * 2**parcel.tries, LONGEST_WAIT_MS)
        self._store.outbox.postpone(parcel, now + wait, shortfall)
        self._note(parcel, Delivery(parcel.channel, "pending", *text_and_reason(error)))

    def give_up(self, parcel: Parcel, error: Words) -> None:
        self._store.outbox.remove(parcel)
        self._note(parcel, Delivery(parcel.channel, "failed", *text_and_reason(error)))

    def _is_hopeless(self, parcel: Parcel, shortfall: Shortfall) -> bool:
        # By when the try was planned, so that a machine that slept through the day gets two.
        age = parcel.next_try - parcel.message.time
        is_in_the_way = not shortfall.lagging and self._store.outbox.following(parcel) is not None
        has_had_its_chance = age > GIVE_WAY_MS and parcel.tries >= GIVE_WAY_TRIES
        return age > GIVE_UP_MS or (
            shortfall.blames_message and is_in_the_way and has_had_its_chance
        )

    def _note(self, parcel: Parcel, delivery: Delivery) -> None:
        for run_id in (parcel.message.run_id, *(it.run_id for it in parcel.message.gathered)):
            run = self._store.runs.get(run_id or "")
            if run and run.deliveries:
                run.deliveries = [
                    delivery if d.channel == parcel.channel else d for d in run.deliveries
                ]
                self._store.runs.amend(run)
