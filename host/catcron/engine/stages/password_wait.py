"""A script's run waits for the script's passwords, or else they could not be hidden in it."""

import functools
from dataclasses import dataclass

from catcron.engine.scripts.passwords import Passwords
from catcron.engine.stages.async_stage import AsyncStage
from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import words_of
from catcron.protocol.tasks import Outcome
from catcron.tasks.scope import Scope
from catcron.tasks.stages import Start


@dataclass
class PasswordWait(AsyncStage):
    passwords: Passwords

    def if_needed(self, scope: Scope) -> Start | None:
        is_needed = self.passwords.are_unread(scope.task.script_id)
        return functools.partial(self.start, scope) if is_needed else None

    async def perform(self, scope: Scope) -> Outcome:
        try:
            await self.passwords.read(scope.task.script_id)
        except CatcronError as error:
            return Outcome("error", words_of(error), excused=True)
        return Outcome("notDelivered")  # It queues for its stage again.
