"""The runs that are under way, and those whose end is not yet on disk."""

import itertools
from collections import Counter
from dataclasses import dataclass

from catcron.protocol.tasks import Outcome
from catcron.tasks.scope import Scope
from catcron.tasks.stages import Answer, StageName, Stop


@dataclass(eq=False, slots=True)
class Active:
    scope: Scope
    stage: StageName
    stop: Stop = lambda: None


class ActiveRuns:
    def __init__(self) -> None:
        self._by_task: dict[str, Active] = {}
        self.in_stage: Counter[StageName] = Counter()
        # Kept until they are on disk, so that a full disk delays an outcome and does not lose it.
        self._ended: dict[Active, Answer] = {}

    def __len__(self) -> int:
        return len(self._by_task)

    def __contains__(self, task_id: str) -> bool:
        return task_id in self._by_task

    def under_way(self) -> list[Active]:
        return [active for active in self._by_task.values() if active not in self._ended]

    @property
    def has_ended_runs(self) -> bool:
        return bool(self._ended)

    def has_ended(self, task_id: str) -> bool:
        return self._by_task.get(task_id) in self._ended

    def ended(self, limit: int) -> list[tuple[Active, Answer]]:
        return list(itertools.islice(self._ended.items(), limit))

    def hold(self, active: Active) -> Active:
        self._by_task[active.scope.task.id] = active
        self.in_stage[active.stage] += 1
        return active

    def end(self, active: Active, answer: Answer) -> bool:
        """Only the first answer of a stage counts."""
        is_first = self._by_task.get(active.scope.task.id) is active and active not in self._ended
        if is_first:
            self._ended[active] = answer
        return is_first

    def abort(self, task_id: str, outcome: Outcome) -> bool:
        active = self._by_task.get(task_id)
        if active is None or not self.end(active, outcome):
            return False
        active.stop()
        return True

    def release(self, active: Active) -> None:
        del self._by_task[active.scope.task.id]
        self._ended.pop(active, None)
        self.in_stage[active.stage] -= 1
