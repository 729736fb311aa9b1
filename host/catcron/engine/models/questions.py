"""Asking a model a question of catcron's own, within the budgets. Only its cost is kept."""

from dataclasses import dataclass
from typing import Any

from catcron.engine.models.supervisor import Supervisor
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.turns import AskJob, TurnUpdate
from catcron.protocol.tasks import Run, Task, Usage
from catcron.store.settings import SettingsFile
from catcron.store.usage import ChatAccount
from catcron.tasks.clock import Clock

SECONDS = 120


@dataclass
class Questions:
    settings: SettingsFile
    supervisor: Supervisor
    clock: Clock

    async def ask(
        self,
        system: str,
        question: str,
        schema: dict[str, Any],
        spender: Task | ChatAccount,
        run: Run | None = None,
    ) -> dict[str, Any]:
        """A task is asked through its own model, and `run` is given the cost."""
        if refusal := self.supervisor.refusal(spender):
            raise CatcronError("limitExceeded", refusal)
        job = AskJob(
            settings=self.settings.current(),
            model_id=spender.model_id if isinstance(spender, Task) else None,
            deadline=self.clock.steady() + SECONDS,
            max_calls=0,
            folder="",
            browser_hosts=[],
            skills=None,
            tools=[],
            own_tools_only=True,
            past=[],
            system=system,
            question=question,
            schema=schema,
        )
        return await self.supervisor.perform(job, _Costs(spender, run), {}, SECONDS)


@dataclass
class _Costs:
    spender: Task | ChatAccount
    run: Run | None

    def add(self, update: TurnUpdate) -> None:
        if self.run:
            self.run.usage = (self.run.usage or Usage()) + update.usage

    def save(self, update: TurnUpdate) -> None:
        """The run is saved when its stage ends."""

    def refusal(self) -> None:
        return None
