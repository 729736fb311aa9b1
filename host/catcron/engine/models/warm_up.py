"""Having workers ready when a model's slot comes, since an SDK takes seconds to import."""

import asyncio

from catcron.engine.models.budgets import Budgets
from catcron.engine.workers.pool import Workers
from catcron.protocol.jobs.models import Prepare
from catcron.protocol.model_apis import Api
from catcron.protocol.settings import Settings
from catcron.protocol.tasks import Task
from catcron.store.settings import SettingsFile
from catcron.store.tables import Store
from catcron.tasks.clock import Clock

LEAD_SECONDS = 20
LOOK_SECONDS = 0.5
# A task whose last run took longer gets a worker of its own. Quicker ones share one.
SLOW_RUN_MS = 1000


def preparation_for(settings: Settings, chosen: str | None) -> Prepare | None:
    if not settings.knows_model(model_id := chosen or settings.default_model):
        return None
    return Prepare(settings.model(model_id).api)


class WarmUp:
    def __init__(
        self, store: Store, clock: Clock, settings: SettingsFile, budgets: Budgets, workers: Workers
    ) -> None:
        self._store = store
        self._clock = clock
        self._settings = settings
        self._budgets = budgets
        self._workers = workers
        self._timer: asyncio.TimerHandle | None = None

    def expect(self, seconds: float | None) -> float | None:
        """Prepare workers if the scheduler's next tick is near. Returns `seconds` unchanged."""
        if seconds is not None and seconds < LEAD_SECONDS and not self._timer:
            self._timer = asyncio.get_running_loop().call_later(LOOK_SECONDS, self._look)
        return seconds

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _look(self) -> None:
        self._timer, settings = None, self._settings.current()
        slow: list[Api] = []
        quick: list[Api] = []
        soon = self._clock.now() + LEAD_SECONDS * 1000
        for task in self._store.reports.sure_to_ask_a_model(soon, settings.max_parallel_runs):
            job = preparation_for(settings, task.model_id)
            if job and not self._budgets.refusal(task):
                (slow if self._was_slow(task) else quick).append(job.api)
        # Any worker may get any of the runs, so each is made ready for all of them.
        for api in {*quick, *slow}:
            self._workers.prepare(Prepare(api), len(slow) + bool(quick))

    def _was_slow(self, task: Task) -> bool:
        runs = self._store.runs.newest_completed(task.id, 1)
        return any((run.endtime or 0) - (run.starttime or 0) > SLOW_RUN_MS for run in runs)
