"""The engine's side of a turn, of a run or of a chat: its worker, its progress and its budget."""

from typing import Protocol

from catcron.engine.models.budgets import Budgets
from catcron.engine.models.warm_up import preparation_for
from catcron.engine.workers.pool import Answers, Workers
from catcron.protocol.jobs.turns import TurnJob, TurnUpdate
from catcron.protocol.models import Model
from catcron.protocol.reasons import Why, Words, words_of
from catcron.protocol.structs import R
from catcron.protocol.tasks import Task, Usage
from catcron.store.tables import Store
from catcron.store.usage import ChatAccount


class Journal(Protocol):
    """Where one turn's progress is kept."""

    @property
    def spender(self) -> Task | ChatAccount: ...

    def add(self, update: TurnUpdate) -> None:
        """Take it into memory."""

    def save(self, update: TurnUpdate) -> None:
        """Write it, inside a transaction. After a full disk, this is called again later."""

    def refusal(self) -> Words | None:
        """Why the turn must stop, apart from its budget and its task."""


class Supervisor:
    def __init__(self, store: Store, budgets: Budgets, workers: Workers) -> None:
        self._store = store
        self._budgets = budgets
        self._workers = workers

    async def perform(
        self, job: TurnJob[R], journal: Journal, answers: Answers, seconds: float | None = None
    ) -> R:
        """`answers` serve the turn's tools. Cancelling this kills the worker."""
        model = job.settings.model(job.model_id or job.settings.default_model)
        job.limits = self._store.model_limits.get(model)
        answers = {**answers, TurnUpdate: lambda update: self._keep(journal, update, model)}
        preparation = preparation_for(job.settings, job.model_id)
        return await self._workers.run(job, seconds, answers, preparation)

    def refusal(self, spender: Task | ChatAccount, streaming: Usage | None = None) -> Words | None:
        stored = self._as_stored(spender)
        return self._budgets.refusal(stored, streaming) if stored else Why.taskRemoved()

    def _as_stored(self, spender: Task | ChatAccount) -> Task | ChatAccount | None:
        """During a turn, its task may be given another limit, or be removed."""
        if not isinstance(spender, Task):
            return spender
        record = self._store.tasks.get(spender.id)
        return record.task if record else None

    def _keep(self, journal: Journal, update: TurnUpdate, model: Model) -> Words | None:
        """With a full disk the update is written later. A reply may finish, but none begin."""

        def write() -> None:
            self._budgets.spend(journal.spender, update.usage)
            if update.limits:
                self._store.model_limits.put(model, update.limits)
            if self._as_stored(journal.spender):
                journal.save(update)

        journal.add(update)
        if (error := self._store.database.write_or_owe(write)) and not update.streaming:
            return words_of(error)
        return journal.refusal() or self.refusal(journal.spender, update.streaming)
