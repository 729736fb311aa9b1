"""The base of stages whose work is a coroutine."""

import asyncio
import functools
from abc import abstractmethod

from catcron.protocol.tasks import Lack, Task
from catcron.tasks.scope import Scope
from catcron.tasks.stages import Answer, Finish, Stage, Start, Stop


class AsyncStage(Stage):
    def lack(self, task: Task) -> Lack | None:
        """What the run must wait for before it can enter the stage."""
        return None

    @abstractmethod
    async def perform(self, scope: Scope) -> Answer:
        """It is cancelled if the run times out or is stopped."""

    def admit(self, scope: Scope) -> Lack | Start:
        return self.lack(scope.task) or functools.partial(self.start, scope)

    def start(self, scope: Scope, finish: Finish) -> Stop:
        async def work() -> None:
            finish(await self.perform(scope))

        return asyncio.create_task(work()).cancel
