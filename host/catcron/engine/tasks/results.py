"""Handing runs that have ended to those who wait for them: `run`, and result listeners."""

import asyncio
import contextlib
import itertools
import logging
from collections import defaultdict

from msgspec import Raw

from catcron.engine.browser.context import Context
from catcron.protocol.browser.scripts import GiveResult
from catcron.protocol.errors import CatcronError
from catcron.protocol.tasks import Run
from catcron.store.tables import Store
from catcron.tasks.listeners import Listeners

# A task's results go one at a time, but a callback that hangs holds up the next only this long.
CALLBACK_SECONDS = 30
STORAGE_RETRY_SECONDS = 5
# Tasks that are looked at in one go.
BATCH = 100

log = logging.getLogger(__name__)


class Results:
    def __init__(self, store: Store) -> None:
        self.listeners = Listeners[Context]()
        self._store = store
        self._loop = asyncio.get_running_loop()
        # By task, then with the id of the run that each waits for.
        self._waiters: defaultdict[str, dict[asyncio.Future[Run], str]] = defaultdict(dict)
        self._touched: set[str] = set()
        self._being_heard: dict[str, asyncio.TimerHandle] = {}
        self._next_look: asyncio.Handle | None = None

    def add_listener(self, context: Context, task_id: str) -> int:
        self.wake()
        return self.listeners.add(context, task_id)

    async def once_ended(self, run: Run, context: Context) -> Run:
        ended: asyncio.Future[Run] = self._loop.create_future()
        self._waiters[run.task_id][ended] = run.id
        self._look_at(run.task_id)
        try:
            return await context.while_open(ended)
        finally:
            del self._waiters[run.task_id][ended]
            if not self._waiters[run.task_id]:
                del self._waiters[run.task_id]

    def touch(self, task_id: str) -> None:
        """A run has ended or gone. Pages that turned the last result down are asked again."""
        self.listeners.forgive(task_id)
        self._look_at(task_id)

    def wake(self) -> None:
        self._next_look = self._next_look or self._loop.call_soon(self._look)

    def _look_at(self, task_id: str) -> None:
        """Once the present transaction is over."""
        if task_id in self._waiters or self.listeners.has(task_id):
            self._touched.add(task_id)
            self.wake()

    def _look(self) -> None:
        self._next_look = None
        self._touched.update(itertools.islice(self.listeners.take_worth_trying(), BATCH))
        batch = list(itertools.islice(self._touched, BATCH))
        try:
            for task_id in batch:
                self._answer_waiters(task_id)
            with self._store.transaction():
                offers = list(filter(None, map(self._claim, batch)))
        except CatcronError as error:
            log.error("results are held up: %s", error)
            self._loop.call_later(STORAGE_RETRY_SECONDS, self.wake)
            return
        self._touched.difference_update(batch)
        if len(batch) == BATCH:
            self.wake()
        for page, run in offers:
            self._give(page, run)

    def _answer_waiters(self, task_id: str) -> None:
        for ended, run_id in self._waiters.get(task_id, {}).items():
            if ended.done():
                continue
            if (run := self._store.runs.get(run_id)) is None:
                ended.set_exception(CatcronError("notFound", "the task was removed during the run"))
            elif run.endtime is not None:
                ended.set_result(run)

    def _claim(self, task_id: str) -> tuple[Context, Run] | None:
        """A run is on disk as heard before it is sent, so that it is never heard twice."""
        page = None if task_id in self._being_heard else self.listeners.choose(task_id)
        if page is None:
            return None
        if run := self._store.runs.oldest_unheard(task_id):
            self._store.runs.mark_unheard(run.id, False)
            return page, run
        if self._store.tasks.get(task_id) is None:
            self.listeners.remove_task(task_id)
        return None

    def _give(self, page: Context, run: Run) -> None:
        def on_reply(reply: Raw | CatcronError) -> None:
            if isinstance(reply, CatcronError) and reply.code == "notDelivered":
                self.listeners.decline(run.task_id, page)
                with contextlib.suppress(CatcronError):
                    self._store.runs.mark_unheard(run.id, True)
            move_on()

        def move_on() -> None:
            give_up()
            self._being_heard.pop(run.task_id).cancel()
            self._look_at(run.task_id)

        ids = self.listeners.ids(run.task_id, page)
        give_up = page.connection.send(
            GiveResult(context=page.name, listener_ids=ids, run=run), on_reply
        )
        self._being_heard[run.task_id] = self._loop.call_later(CALLBACK_SECONDS, move_on)
