"""A run is a list of stages. Each hands what it found to the next, or ends the run."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Literal

from catcron.protocol.reasons import Words
from catcron.protocol.tasks import Handover, Lack, Outcome, Task
from catcron.store.tasks import Waiting
from catcron.tasks.scope import Scope

StageName = Literal["steps", "watch", "listener", "model", "notice"]
Answer = Handover | Outcome
Finish = Callable[[Answer], None]
Stop = Callable[[], object]
# Begins a stage's work, which calls `Finish` once unless it is stopped first.
Start = Callable[[Finish], Stop]

_BY_MODE: dict[str, StageName] = {"event": "listener", "internal": "model", "notice": "notice"}


def stages_of(task: Task) -> list[StageName]:
    first: dict[StageName, object] = {"steps": task.steps, "watch": task.watch}
    return [*filter(first.get, first), _BY_MODE[task.mode]]


def stages_left(task: Task, waiting: Waiting) -> list[StageName]:
    """Never empty, since the last stage always ends the run."""
    return [name for name in stages_of(task) if name not in waiting.stages_done]


class Stage(ABC):
    def capacity(self) -> float:
        """How many runs may be in the stage at once. The others queue."""
        return math.inf

    def refusal(self, task: Task) -> Words | None:
        """Why the run is skipped, if it is. This is asked before each earlier stage too."""
        return None

    @abstractmethod
    def admit(self, scope: Scope) -> Lack | Outcome | Start:
        """What the run must wait for, or its end, or how to begin the work.

        This is called inside a transaction. `Start` is called only once that has committed.
        """
