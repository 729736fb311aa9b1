"""How often a script may start the model by hand."""

from collections import defaultdict, deque

from catcron.protocol.errors import CatcronError
from catcron.tasks.clock import Clock

RUNS_A_MINUTE = 10


class ManualRuns:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._recent: defaultdict[str, deque[float]] = defaultdict(deque)

    def admit(self, script_id: str) -> None:
        recent, now = self._recent[script_id], self._clock.steady()
        while recent and recent[0] <= now - 60:
            recent.popleft()
        if len(recent) >= RUNS_A_MINUTE:
            raise CatcronError(
                "rateLimited",
                f"a script may call run or runNow on internal tasks {RUNS_A_MINUTE} times a minute",
            )
        recent.append(now)
