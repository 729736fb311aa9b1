"""Who listens to which task, and which one page gets a trigger or a result."""

import itertools
from collections import OrderedDict
from collections.abc import Iterator
from typing import Generic, Protocol, TypeVar

from catcron.protocol.errors import CatcronError
from catcron.protocol.tasks import Task, Trigger
from catcron.tasks.stages import Finish, Stop

MAX_LISTENERS_A_PAGE = 100_000


class ListeningPage(Protocol):
    @property
    def background(self) -> bool: ...

    @property
    def can_receive(self) -> bool: ...

    def deliver(
        self, listener_ids: list[int], task: Task, trigger: Trigger, finish: Finish
    ) -> Stop: ...


P = TypeVar("P", bound=ListeningPage)

# Shared by listeners of every kind, since one call removes any of them.
_ids = itertools.count(1)


class Listeners(Generic[P]):
    def __init__(self) -> None:
        self._by_task: dict[str, dict[P, list[int]]] = {}
        self._by_page: dict[P, dict[int, str]] = {}
        self._declined: dict[str, set[P]] = {}
        # For each page that takes one run at a time, the tasks that found it busy, in order.
        self._turns: dict[P, OrderedDict[str, None]] = {}
        self._busy: set[P] = set()
        self._freed: set[P] = set()
        self._being_served: P | None = None
        # Tasks whose waiting run, if they have one, may now find a page. An ordered set.
        self._worth_trying = OrderedDict[str, None]()

    def add(self, page: P, task_id: str, one_run_at_a_time: bool = False) -> int:
        """A page takes one run at a time if its runs would share a work tab."""
        own = self._by_page.setdefault(page, {})
        if len(own) >= MAX_LISTENERS_A_PAGE:
            raise CatcronError(
                "limitExceeded", f"a page may have {MAX_LISTENERS_A_PAGE:,} listeners"
            )
        if one_run_at_a_time:
            self._turns.setdefault(page, OrderedDict())
        listener_id = next(_ids)
        own[listener_id] = task_id
        self._by_task.setdefault(task_id, {}).setdefault(page, []).append(listener_id)
        self._declined.get(task_id, set()).discard(page)
        self.try_again(task_id)
        return listener_id

    def remove(self, page: P, listener_id: int) -> None:
        task_id = self._by_page.get(page, {}).pop(listener_id, None)
        if task_id is not None:
            self._by_task[task_id][page].remove(listener_id)
            if not self._by_task[task_id][page]:
                self._part(page, task_id)

    def remove_page(self, page: P) -> None:
        for task_id in set(self._by_page.pop(page, {}).values()):
            self._part(page, task_id)
        self._turns.pop(page, None)
        self._busy.discard(page)
        self._freed.discard(page)

    def remove_task(self, task_id: str) -> None:
        for page, listener_ids in self._by_task.pop(task_id, {}).items():
            for listener_id in listener_ids:
                del self._by_page[page][listener_id]
        self.forgive(task_id)

    def has(self, task_id: str) -> bool:
        return task_id in self._by_task

    def try_again(self, task_id: str) -> None:
        if task_id in self._by_task:
            self._worth_trying[task_id] = None

    def try_all_again(self) -> None:
        self._worth_trying = OrderedDict.fromkeys(self._by_task)

    def take_worth_trying(self) -> Iterator[str]:
        """A page that has become free gives up its tasks only until it is busy again."""
        while self._freed:
            page = self._being_served = next(iter(self._freed))
            if (turns := self._turns[page]) and page not in self._busy:
                yield turns.popitem(last=False)[0]
            else:
                self._freed.remove(page)
        while self._worth_trying:
            yield self._worth_trying.popitem(last=False)[0]

    def choose(self, task_id: str) -> P | None:
        """A background script if there is one, or else the page that began listening last."""
        declined = self._declined.get(task_id, ())
        willing = (
            page
            for page in reversed(self._by_task.get(task_id, {}))
            if page.can_receive and page not in declined and not self._is_spoken_for(page)
        )
        return max(willing, key=lambda page: page.background, default=None)

    def able(self, task_id: str) -> list[P]:
        """All that could be asked now, in the order of `choose`."""
        pages = [page for page in reversed(self._by_task.get(task_id, {})) if page.can_receive]
        return sorted(pages, key=lambda page: not page.background)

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
            self._being_served = None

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

    def _part(self, page: P, task_id: str) -> None:
        del self._by_task[task_id][page]
        if not self._by_task[task_id]:
            self.remove_task(task_id)

    def _is_spoken_for(self, page: P) -> bool:
        """A page that is free keeps its turn for those that have waited."""
        return page in self._busy or (page in self._freed and page is not self._being_served)
