"""Who listens to which task, and which one page gets a trigger."""

import itertools
from collections.abc import Callable
from typing import Protocol

from catcron.protocol.errors import CatcronError
from catcron.protocol.tasks import Outcome, Trigger

MAX_LISTENERS_A_PAGE = 100_000

Finish = Callable[[Outcome], None]
Stop = Callable[[], object]


class Page(Protocol):
    @property
    def background(self) -> bool: ...

    @property
    def can_receive(self) -> bool: ...

    def deliver(self, listener_ids: list[int], trigger: Trigger, finish: Finish) -> Stop: ...


class Listeners:
    def __init__(self) -> None:
        self._ids = itertools.count(1)
        self._by_task: dict[str, dict[Page, list[int]]] = {}
        self._by_page: dict[Page, dict[int, str]] = {}
        self._declined: dict[str, set[Page]] = {}
        self._serial: set[Page] = set()
        self._busy: set[Page] = set()
        # Tasks whose waiting run, if they have one, may now find a page. An ordered set.
        self._worth_trying: dict[str, None] = {}

    def add(self, page: Page, task_id: str, one_run_at_a_time: bool = False) -> int:
        """A page takes one run at a time if its runs would share a work tab."""
        own = self._by_page.setdefault(page, {})
        if len(own) >= MAX_LISTENERS_A_PAGE:
            raise CatcronError(
                "limitExceeded", f"a page may have {MAX_LISTENERS_A_PAGE:,} listeners"
            )
        if one_run_at_a_time:
            self._serial.add(page)
        listener_id = next(self._ids)
        own[listener_id] = task_id
        self._by_task.setdefault(task_id, {}).setdefault(page, []).append(listener_id)
        self._declined.get(task_id, set()).discard(page)
        self._worth_trying[task_id] = None
        return listener_id

    def remove(self, page: Page, listener_id: int) -> None:
        task_id = self._by_page.get(page, {}).pop(listener_id, None)
        if task_id is None:
            return
        pages = self._by_task[task_id]
        pages[page].remove(listener_id)
        if not pages[page]:
            del pages[page]
        if not pages:
            del self._by_task[task_id]
            self.forgive(task_id)

    def remove_page(self, page: Page) -> None:
        for listener_id in list(self._by_page.get(page, ())):
            self.remove(page, listener_id)
        self._by_page.pop(page, None)
        self._serial.discard(page)

    def remove_task(self, task_id: str) -> None:
        for page, listener_ids in list(self._by_task.get(task_id, {}).items()):
            for listener_id in list(listener_ids):
                self.remove(page, listener_id)

    def worth_trying(self) -> list[str]:
        return list(self._worth_trying)

    def try_again(self, task_id: str) -> None:
        self._worth_trying[task_id] = None

    def all_were_tried(self) -> None:
        self._worth_trying.clear()

    def choose(self, task_id: str) -> Page | None:
        """A background script if there is one, or else the page that began listening last."""
        declined = self._declined.get(task_id, ())
        willing = (
            page
            for page in reversed(self._by_task.get(task_id, {}))
            if page.can_receive and page not in declined and page not in self._busy
        )
        return max(willing, key=lambda page: page.background, default=None)

    def ids(self, task_id: str, page: Page) -> list[int]:
        return list(self._by_task[task_id][page])

    def occupy(self, page: Page, task_id: str) -> None:
        if page in self._serial:
            self._busy.add(page)
            # To the back of the page's queue, so that a frequent task cannot starve the others.
            own = self._by_page[page]
            for listener_id in self.ids(task_id, page):
                own[listener_id] = own.pop(listener_id)

    def release(self, page: Page) -> None:
        if page in self._busy:
            self._busy.remove(page)
            self.reconsider(page)

    def reconsider(self, page: Page) -> None:
        """The page can take triggers again."""
        self._worth_trying.update(dict.fromkeys(self._by_page.get(page, {}).values()))

    def decline(self, task_id: str, page: Page) -> None:
        """The page could not take the trigger: offer it to others, and try this page last."""
        pages = self._by_task.get(task_id, {})
        if page in pages:
            self._by_task[task_id] = {page: pages[page], **pages}
            self._declined.setdefault(task_id, set()).add(page)
        self._worth_trying[task_id] = None

    def forgive(self, task_id: str) -> None:
        self._declined.pop(task_id, None)
