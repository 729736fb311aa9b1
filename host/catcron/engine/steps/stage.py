"""Steps as a run's first stage: what they may do, and what they hand on."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

from catcron.engine.browser.browsers import Browsers
from catcron.engine.browser.tab import Tab
from catcron.engine.files.folders import Folders
from catcron.engine.models.questions import Questions
from catcron.engine.stages.async_stage import AsyncStage
from catcron.engine.stages.step_secrets import learn_secrets
from catcron.engine.steps.downloads import checked_name
from catcron.engine.steps.finding import Finder
from catcron.engine.steps.mending import Mender
from catcron.engine.steps.replay import Replay, StepFailed
from catcron.engine.workers.pool import Workers
from catcron.protocol.addresses import hide_addresses, shown_address
from catcron.protocol.browser.tabs import Download
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.jobs.keyring import KEYRING_SECONDS, ReadSecrets
from catcron.protocol.jobs.turns import add_note
from catcron.protocol.reasons import Why, Words, map_text, words_of
from catcron.protocol.scripts import Script
from catcron.protocol.steps import RunFile, Step, StepResult, keyring_entry
from catcron.protocol.tasks import Handover, Lack, Outcome, Task
from catcron.redactor import Redactor
from catcron.scripts import grants
from catcron.store.downloads import save_download
from catcron.store.folder_names import folder_of
from catcron.store.settings import SettingsFile
from catcron.store.tables import Store
from catcron.tasks.clock import Clock
from catcron.tasks.options.steps import hosts_of, refuse_secrets
from catcron.tasks.scope import Scope
from catcron.tasks.stages import Answer
from catcron.text import PART_CHARACTERS, shorten, untrusted
from catcron.web.hosts import covers

MOST_AT_ONCE = 4
JOB_SECONDS = 60


@dataclass
class StepsStage(AsyncStage):
    store: Store
    clock: Clock
    settings: SettingsFile
    workers: Workers
    browsers: Browsers
    folders: Folders
    find_script: Callable[[str | None], Script | None]
    questions: Questions

    def capacity(self) -> int:
        return MOST_AT_ONCE

    def lack(self, task: Task) -> Lack | None:
        return None if self.browsers.any_open() else "browser"

    async def perform(self, scope: Scope) -> Answer:
        task, run, hosts = scope.task, scope.run, self._hosts(scope.task)
        try:
            await learn_secrets(scope, self.settings, self.workers)
        except CatcronError as locked:
            return Outcome("error", words_of(locked), excused=True)
        tab = scope.tab(
            lambda: Tab(
                self.browsers.choose,
                hosts=hosts,
                consent=partial(self._permit, task),
                run=run,
                is_drawn=True,
            )
        )
        replay = self.replay(tab, scope.secrets, partial(self._save, scope), task.timezone)
        replay.finder.learned = self.store.learned.get(task.id, "steps")
        replay.texts |= {} if scope.request.input is None else {"input": scope.request.input}
        replay.finder.mender = self._mender(scope) if task.mend else None
        run.steps = []
        if failure := await attempt(replay, task.steps or [], run.steps, scope.hide):
            # After an edit, its number may be another step's.
            if (now := self.store.tasks.get(task.id)) and now.task.steps == task.steps:
                self.store.doubts.put(task.id, failure.doubt)
            is_offline = failure.code in ("noBrowser", "disconnected", "network", "keyring")
            error = map_text(words_of(failure), hide_addresses)
            return Outcome("error", error, excused=is_offline and not run.acted)
        self.store.doubts.clear(task.id)
        self.store.learned.put(task.id, "steps", replay.finder.learned)
        return await self._handover(scope, replay)

    def replay(
        self,
        tab: Tab,
        typed: list[str],
        save: Callable[[Download], Awaitable[None]],
        zone: str | None,
    ) -> Replay:
        """`typed` is given each secret that the steps use."""
        tab.hide = lambda text: Redactor(typed).hide(text)
        today = datetime.fromtimestamp(self.clock.now() / 1000, self.clock.zone_named(zone))
        finder = Finder(tab, partial(self.workers.run, seconds=JOB_SECONDS), self.clock.steady)
        return Replay(finder, partial(self._secret, typed), save, {"today": f"{today:%Y-%m-%d}"})

    def _mender(self, scope: Scope) -> Mender:
        async def ask(system: str, question: str, schema: dict[str, Any]) -> dict[str, Any]:
            if scope.hide(said := question + str(schema)) != said:
                raise Why.holdsSecret.error()
            return await self.questions.ask(system, question, schema, scope.task, scope.run)

        def note(words: Words) -> None:
            add_note(scope.run, map_text(words, scope.hide))

        return Mender(ask, note, self.store.learned.get(scope.task.id, "mend"))

    def _hosts(self, task: Task) -> list[str]:
        opened = hosts_of(task.steps or [])
        if task.script_id is None:
            return [*opened, *(task.browser_hosts or [])]
        refuse_secrets(task.steps or [])
        self._permit(task)
        allowed = grants.browser_hosts(self.find_script(task.script_id))
        for host in opened:
            if not covers(allowed, host):
                raise Why.notInConnect.error(clip(host))
        return allowed

    def _permit(self, task: Task) -> None:
        if script := self.find_script(task.script_id):
            grants.check_may_act(script)

    async def _secret(self, typed: list[str], name: str) -> tuple[str, str]:
        if known := self.settings.current().secrets.get(name):
            entry = keyring_entry(name, known.host)
            found = await self.workers.run(ReadSecrets([entry]), KEYRING_SECONDS)
            if (value := found[entry]) is not None:
                typed.append(value)
                return value, known.host
        raise Why.noSuchSecret.error(name)

    async def _save(self, scope: Scope, file: Download) -> None:
        name = scope.redactor.hide(checked_name(file))
        work = partial(save_download, name=name, content_type=file.content_type, body=file.body)
        saved = RunFile(await self.folders.change(folder_of(scope.task), work), len(file.body))
        scope.run.files = [*(scope.run.files or []), saved]

    async def _handover(self, scope: Scope, replay: Replay) -> Handover:
        lines = [f"{name}: {replay.texts[name]}" for name in replay.data]
        lines += [each.path for each in scope.run.files or []]
        result, report = "\n".join(lines), None
        if scope.task.mode == "internal":
            page = (await replay.finder.look(None, 0)).text
            said = f"What was read and saved:\n{result}\n\n" * bool(result) + page
            source = shown_address(replay.tab.url, 250)
            heading = "The task's steps were done. This is the page that they left:"
            report = f"{heading}\n{untrusted(source, shorten(said, PART_CHARACTERS))}"
        mended = replay.finder.mender.chosen if replay.finder.mender else None
        result = result or str(Why.done())
        return Handover(result=result, data=replay.data or None, report=report, mended=mended)


async def attempt(
    replay: Replay, steps: list[Step], results: list[StepResult], hide: Callable[[str], str]
) -> StepFailed | None:
    try:
        await replay.run(steps, results)
    except StepFailed as failure:
        with suppress(CatcronError):  # The candidates are of use without a picture.
            await replay.tab.illustrate(failure.doubt)
        return failure
    finally:
        _hide(results, lambda text: hide_addresses(hide(text)))
    return None


def _hide(results: list[StepResult], hide: Callable[[str], str]) -> None:
    for each in results:
        each.error = each.error and hide(each.error)
        reason = each.reason and map_text(each.reason, hide)
        each.reason = None if isinstance(reason, str) else reason
        _hide(each.steps or [], hide)
