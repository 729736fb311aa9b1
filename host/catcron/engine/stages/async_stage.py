"""The base of stages whose work is a coroutine."""

import asyncio
import functools
import logging
from abc import abstractmethod

from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import words_of
from catcron.protocol.tasks import Lack, Outcome, Task
from catcron.tasks.scope import Scope
from catcron.tasks.stages import Answer, Finish, Stage, Start, Stop

log = logging.getLogger(__name__)


class AsyncStage(Stage):
    def lack(self, task: Task) -> Lack | None:
        """What the run must wait for before it can enter the stage."""
        return None

    @abstractmethod
    async def perform(self, scope: Scope) -> Answer:
        """It is cancelled if the run times out or is stopped. If it raises, the run fails."""

    def admit(self, scope: Scope) -> Lack | Start:
        return self.lack(scope.task) or functools.partial(self.start, scope)

    def start(self, scope: Scope, finish: Finish) -> Stop:
        async def work() -> None:
            try:
                answer = await self.perform(scope)
            except Exception as error:
                is_bug = not isinstance(error, CatcronError | OSError)
                log.warning("run %s failed: %r", scope.run.id, str(error), exc_info=is_bug)
                # It may have had its effect, so it is not tried again.
                answer = Outcome("error", words_of(error) or repr(error), cut_short=True)
            finish(answer)

        return asyncio.create_task(work()).cancel
