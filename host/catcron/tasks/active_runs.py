"""The runs that are under way, and those whose end is not yet on disk."""

import itertools
from collections import Counter
from dataclasses import dataclass

from catcron.protocol.tasks import Outcome, Task
from catcron.store.tasks import Waiting
from catcron.tasks.agenda import Need
from catcron.tasks.listeners import Listeners
from catcron.tasks.performers import Page, Stop


@dataclass(eq=False, slots=True)
class Active:
    task: Task
    # As it waited, should it have to wait again.
    request: Waiting
    lane: Need
    page: Page | None
    deadline: float
    stop: Stop = lambda: None


class ActiveRuns:
    def __init__(self, listeners: Listeners[Page]) -> None:
        self._listeners = listeners
        self._by_task: dict[str, Active] = {}
        self._in_lane: Counter[Need] = Counter()
        # Kept until they are on disk, so that a full disk delays an outcome and does not lose it.
        self._ended: dict[Active, Outcome] = {}

    def __len__(self) -> int:
        return len(self._by_task)

    def __contains__(self, task_id: str) -> bool:
        return task_id in self._by_task

    def in_lane(self, lane: Need) -> int:
        return self._in_lane[lane]

    def under_way(self) -> list[Active]:
        return [active for active in self._by_task.values() if active not in self._ended]

    @property
    def has_ended_runs(self) -> bool:
        return bool(self._ended)

    def has_ended(self, task_id: str) -> bool:
        return self._by_task.get(task_id) in self._ended

    def ended(self, limit: int) -> list[tuple[Active, Outcome]]:
        return list(itertools.islice(self._ended.items(), limit))

    def hold(self, active: Active) -> Active:
        self._by_task[active.task.id] = active
        self._in_lane[active.lane] += 1
        if active.page:
            self._listeners.occupy(active.page)
        return active

    def end(self, active: Active, outcome: Outcome) -> bool:
        """Only the first outcome of a run counts."""
        is_first = self._by_task.get(active.task.id) is active and active not in self._ended
        if is_first:
            self._ended[active] = outcome
        return is_first

    def abort(self, task_id: str, outcome: Outcome) -> bool:
        active = self._by_task.get(task_id)
        if active is None or not self.end(active, outcome):
            return False
        active.stop()
        return True

    def release(self, active: Active) -> None:
        del self._by_task[active.task.id]
        self._ended.pop(active, None)
        self._in_lane[active.lane] -= 1
        if active.page:
            self._listeners.release(active.page)
