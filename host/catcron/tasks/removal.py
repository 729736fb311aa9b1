"""Removing tasks. Long histories go first, a slice at a time."""

from collections.abc import Iterator

from catcron.protocol.reasons import Why
from catcron.protocol.tasks import Outcome
from catcron.store.tables import Store
from catcron.tasks.clock import Clock
from catcron.tasks.scheduler import Scheduler
from catcron.tasks.slices import in_slices

# Short, since a slice's commit takes as long again, and a trigger may wait for several slices.
SLICE_SECONDS = 0.002


class Removal:
    def __init__(self, store: Store, clock: Clock, scheduler: Scheduler) -> None:
        self._store = store
        self._clock = clock
        self._scheduler = scheduler

    def remove_task(self, task_id: str) -> None:
        """With all that is left of its history, and its run and listeners."""
        with self._store.transaction():
            self._store.tasks.remove(task_id)
        self._scheduler.abort(task_id, Outcome("error", Why.taskRemoved()))
        self._scheduler.listeners.remove_task(task_id)
        self._scheduler.tool_servers.remove_task(task_id)
        self._scheduler.history.on_run_end(task_id)

    def remove_history(self, task_id: str) -> Iterator[None]:
        return self._in_slices(self._remove_runs(task_id))

    def remove_tasks_of(self, script_id: str) -> Iterator[None]:
        def steps() -> Iterator[None]:
            while found := self._store.tasks.following(0, script_id):
                yield from self._remove_runs(task_id := found[1].task.id)
                self.remove_task(task_id)
                yield

        return self._in_slices(steps())

    def _remove_runs(self, task_id: str) -> Iterator[None]:
        while self._store.runs.remove_some(task_id) or self._store.series.remove_some(task_id):
            yield

    def _in_slices(self, steps: Iterator[None]) -> Iterator[None]:
        return in_slices(steps, self._store.transaction, self._clock, SLICE_SECONDS)
