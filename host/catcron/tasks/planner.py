"""Keeping each task's `nextruntime` right when it, the clock or the zone changes."""

from catcron.protocol.tasks import Task
from catcron.store.tables import Store
from catcron.store.tasks import Record
from catcron.tasks.agenda import Agenda
from catcron.tasks.clock import Clock
from catcron.tasks.schedules import read_schedule

# A clock that goes back by more than this was wrong before, and what ran then no longer counts.
# Otherwise one boot with the wrong year would silence every task until that year.
CORRECTION_MS = 24 * 3600 * 1000


class Planner:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._agenda = Agenda(store.tasks)
        self._clock = clock
        self._zone_stamp = store.database.recall("zone")
        self._last_seen: int | None = None

    def is_active(self, task: Task) -> bool:
        return task.enabled and not self._store.scripts.is_disabled(task.script_id)

    def slot_after(self, task: Task, time: int) -> int | None:
        return read_schedule(task.crontab).slot_after(time, self._clock.zone_named(task.timezone))

    def plan(self, record: Record, now: int) -> None:
        task, ledger = record.task, record.ledger
        if ledger.served_until > now + CORRECTION_MS:
            ledger.served_until = now
        ledger.planned_at = now
        after = max(now, ledger.served_until)
        task.nextruntime = self.slot_after(task, after) if self.is_active(task) else None

    def follow_clock(self, now: int) -> None:
        """Plan again after the clock went back or the machine changed zone."""
        zone_stamp = self._clock.zone_stamp()
        with self._store.transaction():
            if self._last_seen is None or now < self._last_seen:
                self._replan(self._store.tasks.planned_after(now), now)
            if zone_stamp != self._zone_stamp:
                records = self._store.tasks.everything()
                self._replan([record for record in records if not record.task.timezone], now)
                self._store.database.remember("zone", zone_stamp)
        self._last_seen, self._zone_stamp = now, zone_stamp

    def _replan(self, records: list[Record], now: int) -> None:
        for record in records:
            # A slot that is already due is owed, whatever the clock says next.
            if record.task.nextruntime is not None and record.task.nextruntime > now:
                self.plan(record, now)
                self._agenda.save_progress(record)
