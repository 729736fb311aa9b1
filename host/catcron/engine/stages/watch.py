"""The engine's side of a watch: when and how its page is read, and what that means for the run."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from weakref import WeakValueDictionary

import msgspec

from catcron.engine.browser.browsers import Browsers
from catcron.engine.browser.tab import Tab
from catcron.engine.stages.async_stage import AsyncStage
from catcron.engine.stages.watch_rendering import render
from catcron.engine.workers.pool import Workers
from catcron.protocol.addresses import hide_addresses
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.jobs.turns import add_note
from catcron.protocol.jobs.watch import (
    CheckWatch,
    Finding,
    PrepareWatch,
    PreviewResult,
    PreviewWatch,
    ReadFailure,
    WatchSource,
    is_bare_text,
)
from catcron.protocol.reasons import Why, Words, map_text, words_of
from catcron.protocol.tasks import Handover, Lack, Outcome, Run, Task, Usage
from catcron.protocol.watch import Suggestion, Watch
from catcron.retry import BACK_OFF_SECONDS, MARGIN_SECONDS, retry_note
from catcron.store.settings import SettingsFile
from catcron.store.tables import Store
from catcron.tasks.clock import Clock
from catcron.tasks.options.watch import check_address
from catcron.tasks.scope import Scope
from catcron.tasks.stages import Answer
from catcron.web.hosts import covers, host_of

# Most of these only wait: for their host, a tab, a worker or the next try.
MOST_UNDER_WAY = 64
MOST_A_HOST = 2
MOST_TABS = 4
JOB_SECONDS = 90
# Nobody waits for "unchanged", so such runs end together, this often, and share a commit.
GATHER_SECONDS = 0.2


@dataclass
class Watches(AsyncStage):
    store: Store
    clock: Clock
    settings: SettingsFile
    workers: Workers
    # The hosts that a task's script may read with the user's logins.
    script_hosts: Callable[[Task], list[str]]
    browsers: Browsers
    sleep: Callable[[float], Awaitable[None]] = asyncio.sleep

    def __post_init__(self) -> None:
        self._turns: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._tabs = asyncio.Semaphore(MOST_TABS)

    def capacity(self) -> int:
        return MOST_UNDER_WAY

    def lack(self, task: Task) -> Lack | None:
        assert task.watch
        hosts = self.script_hosts(task) if task.script_id else None
        is_allowed = hosts is None or covers(hosts, host_of(task.watch.url))
        needs_browser = _uses_browser(task.watch, hosts) and is_allowed
        return "browser" if needs_browser and not self.browsers.any_open() else None

    async def perform(self, scope: Scope) -> Answer:
        answer = await self.look(scope)
        if isinstance(answer, Outcome) and answer.status == "unchanged":
            await asyncio.sleep(-asyncio.get_running_loop().time() % GATHER_SECONDS)
        return answer

    async def look(self, scope: Scope) -> Answer:
        task, run = scope.task, scope.run
        if task.mode == "internal":
            # Scripts read what such a run has cost, even if it never reaches the model.
            run.usage = Usage()
        try:
            finding = await self._look_until_seen(scope)
            if finding.news and finding.news.shown:
                self.store.changes.put(task.id, run.id, finding.news.shown)
        except (CatcronError, OSError) as error:
            return Outcome("error", map_text(Why.field("watch", error), hide_addresses))
        if failure := finding.failure:
            return Outcome("error", Why.field("watch", failure.message), excused=failure.is_excused)
        news, baseline = finding.news, finding.baseline
        if news is None:
            return Outcome("unchanged", Why.unchanged(), watched=baseline)
        if finding.is_first and task.mode != "internal":
            reason = Why.firstRead() if news.change.text else Why.firstReadEmpty()
            return Outcome("unchanged", reason, watched=baseline)
        return Handover(watched=baseline, result=news.gist, change=news.change, report=news.report)

    async def preview(self, watch: Watch) -> PreviewResult:
        """As a task of the user's own would read it."""
        async with self._turn_at(watch.url):
            source = await self._source(watch, None, False)
            job = PreviewWatch(source)
            return await self.workers.run(job, JOB_SECONDS, preparation=PrepareWatch())

    async def suggest(self, watch: Watch) -> Suggestion:
        """The plain fetch if it gives what the browser does, since it needs no open browser."""
        plain, in_browser = (msgspec.structs.replace(watch, browser=way) for way in (False, True))
        try:
            fetched = await self.preview(plain)
        except CatcronError:
            return Suggestion(in_browser, (await self.preview(in_browser)).preview)
        try:
            # A browser would save a feed as a file.
            drawn = fetched if fetched.is_feed else await self.preview(in_browser)
        except CatcronError as error:
            if error.code != "noBrowser":
                raise
            drawn = fetched
        # Styles put spaces between elements, which a fetch cannot know of.
        letters = "".join(fetched.preview.text.split())
        if letters and letters == "".join(drawn.preview.text.split()):
            return Suggestion(plain, fetched.preview)
        return Suggestion(in_browser, drawn.preview)

    async def _look_until_seen(self, scope: Scope) -> Finding:
        """Between tries no worker is held, so a site that is down delays no other."""
        task, give_up_at = scope.task, scope.deadline - 2 * MARGIN_SECONDS
        for seconds in BACK_OFF_SECONDS:
            finding = await self._look_once(task)
            if not (finding.failure and finding.failure.is_transient):
                return finding
            wait = seconds * random.uniform(0.75, 1)
            if self.clock.steady() + wait >= give_up_at:
                finding.failure.message = Why.noTimeToRetry(finding.failure.message)
                return finding
            note = retry_note(finding.failure.message, wait)
            self._note(scope.run, map_text(note, scope.redactor.hide))
            await self.sleep(wait)
        return await self._look_once(task)

    def _note(self, run: Run, note: Words) -> None:
        """Stored at once, for whoever is following the run."""
        add_note(run, note)
        with suppress(CatcronError), self.store.transaction():  # Or else with the run's end.
            if self.store.runs.get(run.id):
                self.store.runs.save(run)

    async def _look_once(self, task: Task) -> Finding:
        assert task.watch
        check_address(task.watch)
        hosts = self.script_hosts(task) if task.script_id else None
        async with self._turn_at(task.watch.url):
            baseline = self.store.tasks.watched_text(task.id)
            try:
                source = await self._source(task.watch, hosts, is_bare_text(baseline))
            except CatcronError as error:
                is_offline = error.code in ("noBrowser", "disconnected", "network")
                words = map_text(words_of(error), hide_addresses)
                return Finding(failure=ReadFailure(words, is_offline, is_offline))
            job = CheckWatch(source, baseline, self.clock.now())
            return await self.workers.run(job, JOB_SECONDS, preparation=PrepareWatch())

    async def _source(self, watch: Watch, hosts: list[str] | None, is_upgrade: bool) -> WatchSource:
        """`hosts` are the script's, or None for the user."""
        rendered = None
        if _uses_browser(watch, hosts):
            check_access(watch, hosts)
            held_to = hosts or [host_of(watch.url)]
            try:
                async with self._tabs:
                    with closing(Tab(self.browsers.choose, hosts=held_to)) as tab:
                        rendered = await render(tab, watch, is_upgrade)
            except CatcronError as error:
                if error.code == "forbidden":
                    error.args = (Why.loginMissingOrMoved(error),)
                raise
        private = self.settings.current().allow_private_hosts
        return WatchSource(watch, rendered, hosts or [], private)

    def _turn_at(self, url: str) -> asyncio.Semaphore:
        return self._turns.setdefault(host_of(url), asyncio.Semaphore(MOST_A_HOST))


def _uses_browser(watch: Watch, script_hosts: list[str] | None) -> bool:
    return bool(script_hosts) if watch.browser is None else watch.browser


def check_access(watch: Watch, script_hosts: list[str] | None) -> None:
    if script_hosts is not None and not covers(script_hosts, host := host_of(watch.url)):
        raise Why.watchNeedsGrant.error(clip(host))
