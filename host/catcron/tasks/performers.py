"""Those to whom the scheduler hands a run. Each calls `finish` once, and may be stopped."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from catcron.protocol.tasks import Outcome, Run, Task, Trigger

Finish = Callable[[Outcome], None]
Stop = Callable[[], object]


class Extras(NamedTuple):
    """What a run is given besides its task."""

    input: str | None = None
    # What its watch found.
    report: str | None = None


class Page(Protocol):
    """Performs the runs of event tasks."""

    @property
    def background(self) -> bool: ...

    @property
    def can_receive(self) -> bool: ...

    def deliver(
        self, listener_ids: list[int], task: Task, trigger: Trigger, finish: Finish
    ) -> Stop: ...


class Agent(Protocol):
    """Performs the runs of internal tasks."""

    def capacity(self) -> int: ...

    def refusal(self, task: Task) -> str | None:
        """Why the task may not run now, if it may not."""

    def start(self, task: Task, run: Run, extras: Extras, finish: Finish) -> Stop: ...


class Lookout(Protocol):
    """Reads a task's `watch`, before anything else is done for the run."""

    def capacity(self) -> int: ...

    def look(self, task: Task, run: Run, finish: Finish) -> Stop:
        """The outcome is one of these. `watched` becomes the baseline.

        - `error`.
        - `unchanged`, with the reason in `error`. For a first read it has `watched`.
        - `changed`, with `change`, `report`, the gist in `result`, and `watched`, which is kept
          only if the rest of the run succeeds.
        """
