"""Bringing tasks up to date after a change to one of them, to their script, or to the clock."""

from catcron.protocol.reasons import Why, Words
from catcron.protocol.tasks import CRONTAB_KEY
from catcron.store.tables import Store
from catcron.store.tasks import Record
from catcron.tasks.agenda import Agenda
from catcron.tasks.clock import Clock
from catcron.tasks.history import History
from catcron.tasks.planner import Planner
from catcron.tasks.sweeps import Cause, Sweeps


class Upkeep:
    def __init__(self, store: Store, clock: Clock, planner: Planner, history: History) -> None:
        self.sweeps = Sweeps(store, clock, self._visit)
        self._store = store
        self._agenda = Agenda(store.tasks)
        self._clock = clock
        self._planner = planner
        self._history = history

    def replan(self, record: Record) -> None:
        """Start the task's schedule afresh, as after it or its script is switched on or off."""
        now, waiting = self._clock.now(), record.ledger.waiting
        self._planner.plan(record, now)
        if self._store.scripts.is_disabled(record.task.script_id):
            self._history.withdraw_waiting(record, Why.scriptWasDisabled(), now)
        elif not record.task.enabled and not (waiting and waiting.by_hand):
            self._history.withdraw_waiting(record, Why.taskPaused(), now)
        self._agenda.save(record)

    def supersede(self, record: Record, reason: Words) -> None:
        """Pause it until its script asks for it again."""
        record.ledger.superseded = True
        self._history.pause(record, reason, self._clock.now())
        self._agenda.save_progress(record)

    def _visit(self, cause: Cause, record: Record) -> None:
        task, now = record.task, self._clock.now()
        match cause:
            case "clock set back" if record.ledger.planned_at > now:
                self._planner.correct(record, now)
            case "zone changed" if not task.timezone:
                self._planner.follow_zone(record, now)
            case "script switched":
                self.replan(record)
            case "grant lost" if task.enabled and task.key != CRONTAB_KEY:
                self.supersede(record, Why.lostTaskGrant())
