"""What a handler is given: the engine, and who is asking."""

from dataclasses import dataclass

from catcron.engine.services import Services
from catcron.engine.session import Context, Session
from catcron.protocol.errors import CatcronError
from catcron.protocol.messages import Params
from catcron.protocol.scripts import Script
from catcron.tasks.catalog import USER, Caller


class Nothing(Params):
    pass


class ById(Params):
    id: str


@dataclass(slots=True)
class Call:
    engine: Services
    session: Session
    caller: Caller = USER
    script: Script | None = None
    page_name: str | None = None

    @property
    def context(self) -> Context:
        """Made on first use. A slow handler takes it before it waits, or revives a closed page."""
        return self.session.context(self.page_name, self.caller.script_id)

    @property
    def own_script(self) -> Script:
        if self.script is None:
            raise CatcronError("forbidden", "this method is for scripts: use script.call")
        return self.script
