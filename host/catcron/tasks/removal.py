"""Removing tasks. Long histories go first, a slice at a time."""

from collections.abc import Callable, Iterator

from catcron.protocol.tasks import Outcome
from catcron.store.tables import Store
from catcron.tasks.clock import Clock
from catcron.tasks.scheduler import Scheduler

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
        self._scheduler.abort(task_id, Outcome("error", "the task was removed"))
        self._scheduler.listeners.remove_task(task_id)
        self._scheduler.tool_servers.remove_task(task_id)
        self._scheduler.history.touch(task_id)

    def remove_history(self, task_id: str) -> Iterator[None]:
        yield from self._in_slices(lambda: self._store.runs.remove_some(task_id))

    def remove_tasks_of(self, script_id: str) -> Iterator[None]:
        def remove_some() -> bool:
            found = self._store.tasks.following(0, script_id)
            if found and not self._store.runs.remove_some(task_id := found[1].task.id):
                self.remove_task(task_id)
            return found is not None

        yield from self._in_slices(remove_some)

    def _in_slices(self, step: Callable[[], bool]) -> Iterator[None]:
        """Repeat a step while it says that there may be more, with a commit for each slice."""
        while True:
            slice_end = self._clock.steady() + SLICE_SECONDS
            with self._store.transaction():
                while step():
                    if self._clock.steady() > slice_end:
                        break
                else:
                    return
            yield
