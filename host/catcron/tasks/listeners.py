"""Who listens to which task, and which one page gets a trigger or a result."""

import itertools
from collections.abc import Iterator
from typing import Generic, TypeVar

from catcron.protocol.errors import CatcronError
from catcron.tasks.performers import Page

MAX_LISTENERS_A_PAGE = 100_000

P = TypeVar("P", bound=Page)

# Shared by listeners of every kind, since one call removes any of them.
_ids = itertools.count(1)


class Listeners(Generic[P]):
    def __init__(self) -> None:
        self._by_task: dict[str, dict[P, list[int]]] = {}
        self._by_page: dict[P, dict[int, str]] = {}
        self._declined: dict[str, set[P]] = {}
        # For each page that takes one run at a time, the tasks that found it busy, in order.
        self._turns: dict[P, dict[str, None]] = {}
        self._busy: set[P] = set()
        self._freed: set[P] = set()
        # Tasks whose waiting run, if they have one, may now find a page. An ordered set.
        self._worth_trying: dict[str, None] = {}

    def add(self, page: P, task_id: str, one_run_at_a_time: bool = False) -> int:
        """A page takes one run at a time if its runs would share a work tab."""
        own = self._by_page.setdefault(page, {})
        if len(own) >= MAX_LISTENERS_A_PAGE:
            raise CatcronError(
                "limitExceeded", f"a page may have {MAX_LISTENERS_A_PAGE:,} listeners"
            )
        if one_run_at_a_time:
            self._turns.setdefault(page, {})
        listener_id = next(_ids)
        own[listener_id] = task_id
        self._by_task.setdefault(task_id, {}).setdefault(page, []).append(listener_id)
        self._declined.get(task_id, set()).discard(page)
        self.try_again(task_id)
        return listener_id

    def remove(self, page: P, listener_id: int) -> None:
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

    def remove_page(self, page: P) -> None:
        for listener_id in list(self._by_page.get(page, ())):
            self.remove(page, listener_id)
        self._by_page.pop(page, None)
        self._turns.pop(page, None)
        self._busy.discard(page)
        self._freed.discard(page)

    def remove_task(self, task_id: str) -> None:
        for page, listener_ids in list(self._by_task.get(task_id, {}).items()):
            for listener_id in list(listener_ids):
                self.remove(page, listener_id)

    def has(self, task_id: str) -> bool:
        return task_id in self._by_task

    def try_again(self, task_id: str) -> None:
        if task_id in self._by_task:
            self._worth_trying[task_id] = None

    def try_all_again(self) -> None:
        self._worth_trying = dict.fromkeys(self._by_task)

    def take_worth_trying(self) -> Iterator[str]:
        """A page that has become free gives up its tasks only until it is busy again."""
        while self._freed:
            page = self._freed.pop()
            while (turns := self._turns.get(page)) and page not in self._busy:
                del turns[task_id := next(iter(turns))]
                yield task_id
        worth_trying, self._worth_trying = self._worth_trying, {}
        yield from worth_trying

    def choose(self, task_id: str) -> P | None:
        """A background script if there is one, or else the page that began listening last."""
        declined = self._declined.get(task_id, ())
        willing = (
            page
            for page in reversed(self._by_task.get(task_id, {}))
            if page.can_receive and page not in declined and not self._is_spoken_for(page)
        )
        return max(willing, key=lambda page: page.background, default=None)

    def wait_for_turn(self, task_id: str) -> None:
        """No page could be chosen. Those that are only busy will try it when they are free."""
        for page in self._by_task.get(task_id, ()):
            if self._is_spoken_for(page):
                self._turns[page][task_id] = None

    def ids(self, task_id: str, page: P) -> list[int]:
        return list(self._by_task[task_id][page])

    def occupy(self, page: P) -> None:
        if page in self._turns:
            self._busy.add(page)

    def release(self, page: P) -> None:
        self._busy.discard(page)
        if self._turns.get(page):
            self._freed.add(page)

    def reconsider(self, page: P) -> None:
        """The page can take triggers again."""
        self._worth_trying.update(dict.fromkeys(self._by_page.get(page, {}).values()))

    def decline(self, task_id: str, page: P) -> None:
        """The page could not take the trigger: offer it to others, and try this page last."""
        pages = self._by_task.get(task_id, {})
        if page in pages:
            self._by_task[task_id] = {page: pages[page], **pages}
            self._declined.setdefault(task_id, set()).add(page)
        self.try_again(task_id)

    def forgive(self, task_id: str) -> None:
        self._declined.pop(task_id, None)

    def _is_spoken_for(self, page: P) -> bool:
        """A page that is free keeps its turn for those that have waited."""
        return page in self._busy or page in self._freed
