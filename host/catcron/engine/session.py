"""One client, and the pages that it speaks for."""

import asyncio
import functools
from collections.abc import Callable
from typing import Protocol

from msgspec import Raw

from catcron.engine.peer import Peer
from catcron.engine.work_tab import WorkTab
from catcron.link import WELCOME
from catcron.protocol.browser import Family
from catcron.protocol.errors import CatcronError
from catcron.protocol.tasks import Outcome, Trigger
from catcron.tasks.listeners import Finish, Stop

MAX_CONTEXTS = 10_000
LAST_ANSWER_SECONDS = 1.0
STRAGGLER_SECONDS = 30.0
CLOSED = "the page or its connection closed during the run"


class Owner(Protocol):
    """What a session needs of the engine."""

    def admit(self, session: "Session") -> bool: ...

    def dispatch(self, session: "Session", method: str, params: Raw) -> object: ...

    def context_ready(self, context: "Context") -> None: ...

    def context_closed(self, context: "Context") -> None: ...

    def session_closed(self, session: "Session") -> None: ...


class Session(Peer):
    def __init__(self, owner: Owner) -> None:
        super().__init__(functools.partial(owner.dispatch, self))
        self.owner = owner
        self.browser: Family | None = None
        self.allows_user_scripts = True
        self.watches_changes = False
        self.work_tab_ids: set[int] = set()
        # By the shim's name for a page, then by script. The client's own listeners are under None.
        self._contexts: dict[str | None, dict[str | None, Context]] = {}

    def context(self, name: str | None, script_id: str | None) -> "Context":
        if name not in self._contexts and len(self._contexts) >= MAX_CONTEXTS:
            raise CatcronError("limitExceeded", f"a connection may have {MAX_CONTEXTS:,} contexts")
        in_page = self._contexts.setdefault(name, {})
        if script_id not in in_page:
            in_page[script_id] = Context(self, name, script_id)
        return in_page[script_id]

    def contexts(self) -> list["Context"]:
        return [context for in_page in self._contexts.values() for context in in_page.values()]

    def close_page(self, name: str | None) -> None:
        for context in self._contexts.pop(name, {}).values():
            self._close(context)

    def close_script(self, script_id: str) -> None:
        for in_page in self._contexts.values():
            if context := in_page.pop(script_id, None):
                self._close(context)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        if self.owner.admit(self):
            self.transport.write(WELCOME)
        else:
            self.transport.close()

    def resume_writing(self) -> None:
        super().resume_writing()
        for context in self.contexts():
            self.owner.context_ready(context)

    def fell_silent(self) -> None:
        for name in list(self._contexts):
            self.close_page(name)
        super().fell_silent()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self.owner.session_closed(self)

    def _close(self, context: "Context") -> None:
        self.owner.context_closed(context)
        context.close()


class Context:
    """One script in one page."""

    def __init__(self, session: Session, name: str | None, script_id: str | None) -> None:
        self.session = session
        self.name = name
        self.script_id = script_id
        self.background = False
        self.one_run_at_a_time = False
        self.url: str | None = None
        self.tab_id: int | None = None
        self.document_id: str | None = None
        self.work_tab: WorkTab | None = None
        self._runs: dict[Finish, Callable[[], object]] = {}
        self._straggler: Finish | None = None

    @property
    def in_work_tab(self) -> bool:
        return self.tab_id in self.session.work_tab_ids

    @property
    def can_receive(self) -> bool:
        return not (self.in_work_tab or self.session.congested or self._straggler)

    def is_running(self) -> bool:
        return bool(self._runs)

    def deliver(self, listener_ids: list[int], trigger: Trigger, finish: Finish) -> Stop:
        def on_reply(reply: Raw | CatcronError) -> None:
            self._forget(finish)
            if not isinstance(reply, CatcronError):
                finish(Outcome("success"))
            elif reply.code == "notDelivered":
                finish(Outcome("notDelivered"))
            else:
                finish(Outcome("error", str(reply) if self.session.can_reply else CLOSED))

        page = {} if self.name is None else {"context": self.name}
        params = {**page, "listenerIds": listener_ids, "trigger": trigger}
        self._runs[finish] = self.session.ask("task.trigger", params, on_reply)
        return functools.partial(self._stop, finish)

    def close(self) -> None:
        if self.work_tab:
            self.work_tab.close()
        if self._runs:
            # A trigger may have crossed the close on its way, and come back as not delivered.
            asyncio.get_running_loop().call_later(LAST_ANSWER_SECONDS, self._fail_runs)

    def _stop(self, finish: Finish) -> None:
        """A callback cannot be stopped. The next run must not start while it has the work tab."""
        if self.work_tab:
            self._straggler = finish
            asyncio.get_running_loop().call_later(STRAGGLER_SECONDS, self._forget, finish)
        else:
            self._forget(finish)

    def _forget(self, finish: Finish) -> None:
        if give_up := self._runs.pop(finish, None):
            give_up()
        if finish is self._straggler:
            self._straggler = None
            self.session.owner.context_ready(self)

    def _fail_runs(self) -> None:
        for finish in list(self._runs):
            self._forget(finish)
            finish(Outcome("error", CLOSED))
