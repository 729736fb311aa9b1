"""What the stages of one run share: its time allowance, its redactor and its tab."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any, TypeVar, cast

import msgspec

from catcron.protocol.reasons import map_text
from catcron.protocol.tasks import Outcome, Run, Task
from catcron.redactor import Redactor
from catcron.store.tasks import Waiting

Tab = TypeVar("Tab")

_LONGEST_WAIT_SECONDS = 24 * 3600
# In so short a wait, the scheduler has not planned by the later deadline.
_UNNOTICED_SECONDS = 0.0001


class Scope(ExitStack[None]):
    """It is closed, with its tab, when the run ends or has to wait for a page or a browser."""

    task: Task
    request: Waiting
    # When the run times out, on the steady clock.
    deadline: float

    def __init__(
        self, redactor_of: Callable[[str | None], Redactor], wake: Callable[[], None]
    ) -> None:
        super().__init__()
        self._wake = wake
        self._redactor_of = redactor_of
        self._tab: Any = None
        # Those that its steps may type.
        self.secrets: list[str] = []

    def begin_stage(self, task: Task, request: Waiting, steady: float) -> "Scope":
        """The stages share `timeoutSeconds`. Time spent waiting between them is not counted."""
        self.task, self.request = task, request
        self.deadline = steady + task.timeout_seconds - request.seconds_used
        return self

    @contextmanager
    def uncounted(self, steady: Callable[[], float]) -> Iterator[None]:
        """For a wait for its turn, which is no part of the run's time."""
        deadline, start = self.deadline, steady()
        self.deadline += _LONGEST_WAIT_SECONDS
        try:
            yield
        finally:
            self.deadline = deadline + (waited := steady() - start)
            if waited > _UNNOTICED_SECONDS:
                self._wake()

    @property
    def run(self) -> Run:
        return self.request.run

    @property
    def redactor(self) -> Redactor:
        return Redactor(self.secrets) if self.secrets else self._redactor_of(self.task.script_id)

    def hide(self, text: str) -> str:
        """With the secrets that are known when it is called."""
        return self.redactor.hide(text)

    def hide_typed(self, text: str) -> str:
        """For a page as it is read. A script's passwords are hidden only in the outcome."""
        return Redactor(self.secrets).hide(text)

    @property
    def has_tab(self) -> bool:
        return self._tab is not None

    @property
    def open_tab(self) -> Any:
        """The tab that an earlier stage has made, if any."""
        return self._tab

    def tab(self, make: Callable[[], Tab]) -> Tab:
        """The run's one tab, which the first stage to need it makes."""
        if self._tab is None:
            self._tab = self.enter_context(closing(cast(Any, make())))
        return cast(Tab, self._tab)

    def redacted(self, outcome: Outcome) -> Outcome:
        """An outcome is shown and delivered, and its words may come from a page or a model."""
        hide = self.redactor.hide
        error = outcome.error and map_text(outcome.error, hide)
        result, data = outcome.result and hide(outcome.result), outcome.data
        if data is not None and (self.task.script_id or self.secrets):
            text = msgspec.json.encode(data).decode()
            if (concealed := hide(text)) != text:
                try:
                    data = msgspec.json.decode(concealed)
                except msgspec.DecodeError:  # The secret was not inside a string.
                    data, result = None, concealed
        # Without its Markdown, a password may be spelled otherwise.
        plain = outcome.plain and hide(outcome.plain) if result == outcome.result else None
        return msgspec.structs.replace(outcome, error=error, result=result, data=data, plain=plain)
