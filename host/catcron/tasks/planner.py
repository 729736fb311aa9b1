"""Keeping each task's `nextruntime` right when it, the clock or the zone changes."""

import random
from collections.abc import Callable
from datetime import tzinfo

from catcron.protocol.tasks import Task
from catcron.store.tables import Store
from catcron.store.tasks import Ledger, Record
from catcron.tasks.agenda import Agenda
from catcron.tasks.clock import Clock
from catcron.tasks.schedules import read_schedule
from catcron.tasks.sweeps import Cause

# A clock that goes back by more than this was wrong before, and what ran then no longer counts.
# Otherwise one boot with the wrong year would silence every task until that year.
CORRECTION_MS = 24 * 3600 * 1000
ZONES_APART_MS = 26 * 3600 * 1000
SPANS_KEPT = 8
# A slot that is put off still starts this long before the next.
JITTER_MARGIN_MS = 1000


def planned_slot(record: Record) -> int | None:
    time = record.task.nextruntime
    return None if time is None else time - record.ledger.jitter


class Planner:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._agenda = Agenda(store.tasks)
        self._clock = clock
        self._zone_stamp = store.database.recall("zone")
        self._last_seen: int | None = None

    def is_active(self, task: Task) -> bool:
        return task.enabled and not self._store.scripts.is_disabled(task.script_id)

    def slot_after(self, record: Record, time: int) -> int | None:
        schedule, zone = read_schedule(record.task.crontab), self._zone(record)
        return _unless_ended(record, schedule.slot_after(time, zone, record.ledger.schedule_set_at))

    def plan(self, record: Record, now: int) -> None:
        """Choose the first slot after now that has not had its turn."""
        task, ledger = record.task, record.ledger
        if ledger.planned_at > now + CORRECTION_MS:
            ledger.served_until, ledger.served_spans = min(ledger.served_until, now), []
        ledger.planned_at = now
        ledger.schedule_set_at = min(ledger.schedule_set_at or now, now)
        slot = self._first_unserved(record, now) if self.is_active(task) else None
        if slot != planned_slot(record):
            self._aim_at(record, slot)

    def adjust(self, record: Record, now: int) -> None:
        """Follow a change of `until` or `jitterSeconds`. A slot that is due stays due."""
        slot = planned_slot(record)
        if slot is None:
            self.plan(record, now)
        else:
            self._aim_at(record, _unless_ended(record, slot))

    def mark_served(self, record: Record, slot: int) -> None:
        """Only slots that got a run count. Others may still fire if the clock is put back."""
        ledger = record.ledger
        earlier = [span for span in ledger.served_spans if span[1] < slot]
        later = ledger.served_spans[len(earlier) :]
        follows_on = earlier and self.slot_after(record, earlier[-1][1]) == slot
        first = earlier.pop()[0] if follows_on else slot
        ledger.served_spans = [*earlier, (first, slot), *later]
        if len(ledger.served_spans) > SPANS_KEPT:
            ledger.served_until = ledger.served_spans.pop(0)[1]

    def follow_clock(self, now: int, begin_sweep: Callable[[Cause], None]) -> None:
        """Notice that the clock has gone back, or that the machine has changed zone."""
        zone_stamp = self._clock.zone_stamp()
        may_be_back = self._last_seen is None or now < self._last_seen
        if may_be_back and self._store.tasks.any_planned_after(now):
            begin_sweep("clock set back")
        if zone_stamp != self._zone_stamp:
            with self._store.transaction():
                begin_sweep("zone changed")
                self._store.database.remember("zone", zone_stamp)
        self._last_seen, self._zone_stamp = now, zone_stamp

    def correct(self, record: Record, now: int) -> None:
        """Plan again, unless a slot is already due: that is owed, whatever the clock says next."""
        if (slot := planned_slot(record)) is not None and slot > now:
            self.plan(record, now)
            self._agenda.save_progress(record)

    def follow_zone(self, record: Record, now: int) -> None:
        """A last slot that has already passed in the new zone is owed, and fires at once."""
        if (slot := planned_slot(record)) is not None and slot > now:
            self.plan(record, now)
            if record.task.nextruntime is None and self.is_active(record.task):
                self._aim_at(record, self._first_unserved(record, now - ZONES_APART_MS))
            self._agenda.save_progress(record)

    def _first_unserved(self, record: Record, now: int) -> int | None:
        task, ledger = record.task, record.ledger
        if _is_new(task, ledger):
            schedule, zone = read_schedule(task.crontab), self._zone(record)
            return _unless_ended(record, schedule.first_slot(now, zone, ledger.schedule_set_at))
        slot = self.slot_after(record, max(now, ledger.served_until))
        for first, last in ledger.served_spans:
            if slot is not None and first <= slot <= last:
                slot = self.slot_after(record, last)
        return slot

    def _aim_at(self, record: Record, slot: int | None) -> None:
        longest = int((record.task.jitter_seconds or 0) * 1000) if slot else 0
        if slot and longest and (following := self.slot_after(record, slot)):
            longest = min(longest, max(following - slot - JITTER_MARGIN_MS, 0))
        record.ledger.jitter = random.randint(0, longest)
        record.task.nextruntime = slot and slot + record.ledger.jitter

    def _zone(self, record: Record) -> tzinfo | None:
        return self._clock.zone_named(record.task.timezone)


def _is_new(task: Task, ledger: Ledger) -> bool:
    return not (task.lastruntime or ledger.served_until or ledger.served_spans)


def _unless_ended(record: Record, slot: int | None) -> int | None:
    until = record.task.until
    return None if slot is None or (until is not None and slot > until) else slot
