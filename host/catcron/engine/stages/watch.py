"""A watch as a run's stage: when its page is read, and what that means for the run."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from msgspec.structs import replace

from catcron.engine.browser.tab import Tab
from catcron.engine.stages.async_stage import AsyncStage
from catcron.engine.stages.step_secrets import learn_secrets
from catcron.engine.stages.watch_reader import WatchReader, uses_browser
from catcron.engine.stages.watch_rendering import read_again, render
from catcron.protocol.addresses import hide_addresses
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.turns import add_note
from catcron.protocol.jobs.watch import CheckWatch, Finding, ReadFailure, Rendered
from catcron.protocol.reasons import Why, Words, map_text, words_of
from catcron.protocol.steps import OpenStep
from catcron.protocol.targets import Doubt
from catcron.protocol.tasks import Handover, Lack, Outcome, Run, Task, Usage
from catcron.protocol.watch import Watch
from catcron.retry import BACK_OFF_SECONDS, MARGIN_SECONDS, retry_note
from catcron.store.tables import Store
from catcron.tasks.clock import Clock
from catcron.tasks.options.watch import check_address
from catcron.tasks.scope import Scope
from catcron.tasks.stages import Answer
from catcron.web.hosts import covers, host_of

# Most of these only wait: for their host, a tab, a worker or the next try.
MOST_UNDER_WAY = 2000
# A page may hold still and yet draw the thing later, so it gets a second look.
LATE_SECONDS = 3
# Nobody waits for "unchanged", so such runs end together, this often, and share a commit.
GATHER_SECONDS = 0.2


@dataclass
class Watches(AsyncStage):
    store: Store
    clock: Clock
    reader: WatchReader
    # The hosts that a task's script may read with the user's logins.
    script_hosts: Callable[[Task], list[str]]
    sleep: Callable[[float], Awaitable[None]] = asyncio.sleep

    def capacity(self) -> int:
        return MOST_UNDER_WAY

    def lack(self, task: Task) -> Lack | None:
        assert task.watch
        if not task.watch.url:
            return None
        hosts = self.script_hosts(task) if task.script_id else None
        is_allowed = hosts is None or covers(hosts, host_of(task.watch.url))
        needs_browser = uses_browser(task.watch, hosts) and is_allowed
        return "browser" if needs_browser and not self.reader.browsers.any_open() else None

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
            await learn_secrets(scope, self.reader.settings, self.reader.workers)
            has_address = task.watch and task.watch.url
            finding = await (self._look_until_seen if has_address else self._look_in_tab)(scope)
            if finding.learned is not None:
                self.store.learned.put(task.id, "watch", finding.learned)
            if finding.news and finding.news.shown:
                self.store.changes.put(task.id, run.id, finding.news.shown)
        except (CatcronError, OSError) as error:
            return Outcome("error", map_text(Why.field("watch", error), hide_addresses))
        if finding.retargeted:
            add_note(run, Why.nowFollows())
        return _answer(task, finding, scope.request.finding or Handover())

    async def _look_until_seen(self, scope: Scope) -> Finding:
        """Between tries no worker is held, so a site that is down delays no other."""
        for seconds in BACK_OFF_SECONDS:
            finding = await self._look_once(scope)
            if not (finding.failure and finding.failure.is_transient):
                return finding
            wait = seconds * random.uniform(0.75, 1)
            if self.clock.steady() + wait >= scope.deadline - 2 * MARGIN_SECONDS:
                finding.failure.message = Why.noTimeToRetry(finding.failure.message)
                return finding
            note = retry_note(finding.failure.message, wait)
            self._note(scope.run, map_text(note, scope.redactor.hide))
            await self.sleep(wait)
            scope.run.held_by = None
        return await self._look_once(scope)

    def _note(self, run: Run, note: Words) -> None:
        """Stored at once, for whoever is following the run."""
        add_note(run, note)
        run.held_by = run.note_reasons[-1]
        with suppress(CatcronError), self.store.transaction():  # Or else with the run's end.
            if self.store.runs.get(run.id):
                self.store.runs.save(run)

    async def _look_once(self, scope: Scope) -> Finding:
        task, waiting = scope.task, partial(scope.uncounted, self.clock.steady)
        assert task.watch
        check_address(task.watch)
        watch, hosts = task.watch, self.script_hosts(task) if task.script_id else None
        async with self.reader.turn_at(watch.url, waiting):
            baseline = self.store.tasks.watched_text(task.id)
            check = partial(self._check, task, watch, baseline, hosts)
            if not uses_browser(watch, hosts):
                finding = await check(None)
                await self._keep_doubt(task, finding, partial(self._picture_anew, task, hosts))
                return finding
            try:
                async with self.reader.tab(watch, hosts, waiting) as tab:
                    tab.hide = scope.hide_typed
                    finding = await check(await render(tab, watch, baseline))
                    if (doubt := _doubt(finding)) and doubt.candidates and tab.is_open:
                        await self.sleep(LATE_SECONDS)
                        finding = await check(await read_again(tab, watch, baseline))
                    await self._keep_doubt(task, finding, tab.illustrate)
                    return finding
            except CatcronError as error:
                is_offline = error.code in ("noBrowser", "disconnected", "network")
                words = map_text(words_of(error), hide_addresses)
                return Finding(failure=ReadFailure(words, is_offline, is_offline))

    async def _look_in_tab(self, scope: Scope) -> Finding:
        """At the page that the steps have left. They are not done again to get it back."""
        task = scope.task
        tab: Tab | None = scope.open_tab
        if not (tab and tab.is_open and task.watch and task.steps):
            raise Why.workTabClosed.error()
        # Its clues are kept by this address, so it must be the same at each run.
        url = [step.url for step in task.steps if isinstance(step, OpenStep)][-1]
        watch, baseline = replace(task.watch, url=url), self.store.tasks.watched_text(task.id)
        await asyncio.sleep(watch.delay_seconds or 0)
        rendered = await read_again(tab, watch, baseline)
        finding = await self._check(task, watch, baseline, None, rendered)
        await self._keep_doubt(task, finding, tab.illustrate)
        return finding

    async def _check(
        self,
        task: Task,
        watch: Watch,
        baseline: str | None,
        hosts: list[str] | None,
        rendered: Rendered | None,
    ) -> Finding:
        source, is_users = self.reader.source(watch, rendered, hosts), task.script_id is None
        learned = self.store.learned.get(task.id, "watch") if watch.target or watch.ignore else {}
        return await self.reader.check(
            CheckWatch(source, baseline, self.clock.now(), is_users, learned)
        )

    async def _keep_doubt(
        self, task: Task, finding: Finding, illustrate: Callable[[Doubt], Awaitable[None]]
    ) -> None:
        """Chromium shows a window to take a picture, so one is kept while it still fits."""
        if (doubt := _doubt(finding)) is None:
            return self.store.doubts.clear(task.id)
        earlier = self.store.doubts.get(task.id)
        boxes = {each.selector: each.box for each in earlier.candidates} if earlier else {}
        if earlier and earlier.picture and all(it.selector in boxes for it in doubt.candidates):
            doubt.picture = earlier.picture
            for candidate in doubt.candidates:
                candidate.box = boxes[candidate.selector]
        else:
            with suppress(CatcronError):  # The candidates are of use without it.
                await illustrate(doubt)
        return self.store.doubts.put(task.id, doubt)

    async def _picture_anew(self, task: Task, hosts: list[str] | None, doubt: Doubt) -> None:
        """Of a page that was fetched, with the logins."""
        # An assistant's task may not use them, and with them a page may show a step's secret.
        may_use_logins = not (task.assistant or task.steps)
        if (watch := task.watch) and self.reader.browsers.any_open() and may_use_logins:
            async with self.reader.tab(watch, hosts) as tab:
                await tab.go_to(watch.url)
                await tab.settle("body")
                await tab.illustrate(doubt)


def _doubt(finding: Finding) -> Doubt | None:
    return finding.failure.doubt if finding.failure else None


def _answer(task: Task, finding: Finding, of_steps: Handover) -> Answer:
    if failure := finding.failure:
        return Outcome("error", Why.field("watch", failure.message), excused=failure.is_excused)
    news, reason = finding.news, finding.held_back or Why.unchanged()
    data = {**(of_steps.data or {}), **(finding.data or {})} or None
    found: dict[str, Any] = {
        "watched": finding.baseline,
        "retargeted": finding.retargeted,
        "data": data,
        "mended": of_steps.mended,
    }
    if news and (task.mode == "internal" or not finding.is_first):
        report = "\n\n".join(filter(None, [of_steps.report, news.report]))
        return Handover(result=news.gist, change=news.change, report=report, **found)
    if news:
        reason = Why.firstRead() if news.change.text else Why.firstReadEmpty()
    return Outcome("unchanged", reason, **found)
