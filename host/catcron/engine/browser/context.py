"""One script in one page, and the triggers that it is running."""

import asyncio
import functools
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from msgspec import Raw

from catcron.engine.browser.browsers import Browsers
from catcron.engine.browser.script_tabs import ScriptTabs
from catcron.engine.browser.trigger_answers import CLOSED, outcome_of
from catcron.engine.connection import Connection
from catcron.protocol.browser.events import Event, PageEvent
from catcron.protocol.browser.gm import Command
from catcron.protocol.browser.scripts import Fire
from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import Why
from catcron.protocol.tasks import Task, Trigger
from catcron.redactor import Redactor
from catcron.tasks.stages import Finish, Stop

LAST_ANSWER_SECONDS = 1.0
STRAGGLER_SECONDS = 30.0
# A callback that never settles cannot be told from a slow one, and must not block for ever.
SHORTEST_OVERLAP_SECONDS = 600

T = TypeVar("T")


class Whereabouts(NamedTuple):
    background: bool = False
    url: str | None = None
    tab_id: int | None = None
    document_id: str | None = None


@dataclass(eq=False)
class Context:
    connection: Connection
    # The shim's name for the page. None for the connection's own listeners.
    name: str | None
    script_id: str | None
    browsers: Browsers
    on_ready: Callable[["Context"], None]
    redactor: Callable[[], Redactor]

    def __post_init__(self) -> None:
        self.where = Whereabouts()
        self.tabs = ScriptTabs(self.browsers, self.connection, is_busy=lambda: bool(self._runs))
        # What it has registered with `GM_registerMenuCommand`.
        self.commands: list[Command] = []
        self._runs: dict[Finish, Callable[[], object]] = {}
        self._straggler: Finish | None = None
        self._awaited: set[asyncio.Future[Any]] = set()
        self._is_gone = False

    @property
    def background(self) -> bool:
        return self.where.background

    @property
    def can_receive(self) -> bool:
        return not (self.tabs.runs_in_work_tab or self.connection.congested or self._straggler)

    def locate(self, where: Whereabouts) -> None:
        self.where, self.tabs.own_id = where, where.tab_id

    def tell(self, event: Event) -> None:
        """The script hears it with `channel.on(name, …)`."""
        self.connection.notify(PageEvent(self.name, event))

    def deliver(
        self, listener_ids: list[int], task: Task, trigger: Trigger, finish: Finish
    ) -> Stop:
        def on_reply(reply: Raw | CatcronError) -> None:
            self._forget(finish)
            is_lost = isinstance(reply, CatcronError) and not self.connection.can_reply
            finish(CLOSED if is_lost else outcome_of(reply))

        overlap_ms = int(1000 * max(2 * task.timeout_seconds, SHORTEST_OVERLAP_SECONDS))
        request = Fire(
            context=self.name, listener_ids=listener_ids, trigger=trigger, overlap_ms=overlap_ms
        )
        self._runs[finish] = self.connection.send(request, on_reply)
        return functools.partial(self._stop, finish)

    async def while_open(self, work: Awaitable[T]) -> T:
        """Give the work up if the page closes. A client whose input ends still gets its answer."""
        future = asyncio.ensure_future(work)
        self._awaited.add(future)
        if self._is_gone:
            future.cancel()
        try:
            await asyncio.wait([future])
        finally:
            self._awaited.discard(future)
            future.cancel()
        if future.cancelled():
            raise Why.pageClosed.error()
        return future.result()

    def close(self) -> None:
        self._is_gone = self.name is not None
        for future in self._awaited if self._is_gone else ():
            future.cancel()
        self.tabs.close()
        if self._runs:
            # A trigger may have crossed the close on its way, and come back as not delivered.
            asyncio.get_running_loop().call_later(LAST_ANSWER_SECONDS, self._fail_runs)

    def _stop(self, finish: Finish) -> None:
        """A callback cannot be stopped. The next run must not start while it has the work tab."""
        if self.tabs.work_tab:
            self._straggler = finish
            asyncio.get_running_loop().call_later(STRAGGLER_SECONDS, self._forget, finish)
        else:
            self._forget(finish)

    def _forget(self, finish: Finish) -> None:
        if give_up := self._runs.pop(finish, None):
            give_up()
        if finish is self._straggler:
            self._straggler = None
            self.on_ready(self)

    def _fail_runs(self) -> None:
        for finish in list(self._runs):
            self._forget(finish)
            finish(CLOSED)
