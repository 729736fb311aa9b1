"""Changes that touch many tasks are made a few tasks at a time, and go on after a restart."""

from collections.abc import Callable, Iterator
from typing import Literal

import msgspec

from catcron.store.database import as_json
from catcron.store.tables import Store
from catcron.store.tasks import Record
from catcron.tasks.clock import Clock
from catcron.tasks.slices import in_slices

SLICE_SECONDS = 0.01

Cause = Literal["clock set back", "zone changed", "script switched", "grant lost"]


class Sweep(msgspec.Struct):
    cause: Cause
    # Whose tasks. None is everyone's.
    script_id: str | None
    # The last task that it has visited.
    reached: int = 0


class Sweeps:
    def __init__(self, store: Store, clock: Clock, visit: Callable[[Cause, Record], None]) -> None:
        self._store = store
        self._clock = clock
        self._visit = visit
        # Never false while the store has one, even if a transaction has failed.
        self.may_be_pending = True

    def begin(self, cause: Cause, script_id: str | None = None) -> None:
        """Its first slice, which for most is the whole of it, is part of the caller's change."""
        others = [
            each for each in self._load() if (each.cause, each.script_id) != (cause, script_id)
        ]
        self.may_be_pending = True
        self._advance([Sweep(cause, script_id), *others])

    def go_on(self) -> None:
        if self.may_be_pending and (pending := self._load()):
            self._advance(pending)
        else:
            self.may_be_pending = False

    def _advance(self, pending: list[Sweep]) -> None:
        """By one slice."""
        transaction = self._store.transaction
        with transaction():
            next(in_slices(self._visits(pending), transaction, self._clock, SLICE_SECONDS), None)
            self._store.database.remember("sweeps", as_json(pending))

    def _visits(self, pending: list[Sweep]) -> Iterator[None]:
        while pending:
            sweep = pending[0]
            while found := self._store.tasks.following(sweep.reached, sweep.script_id):
                sweep.reached, record = found
                self._visit(sweep.cause, record)
                yield
            del pending[0]

    def _load(self) -> list[Sweep]:
        return msgspec.json.decode(self._store.database.recall("sweeps") or "[]", type=list[Sweep])
