"""One run's way through its steps. It waits for each target, and stops at the first doubt."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from urllib.parse import quote

from catcron.engine.browser.tab import SETTLE_MS
from catcron.engine.steps.finding import POLL_SECONDS, Finder, NotFound
from catcron.protocol import templates
from catcron.protocol.addresses import shown_page
from catcron.protocol.browser.actions import Action
from catcron.protocol.browser.tabs import Download, FailedRequest
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.steps import Sight
from catcron.protocol.keys import read_key
from catcron.protocol.reasons import Why, text_and_reason, words_of
from catcron.protocol.steps import (
    DEFAULT_SECONDS,
    ClickStep,
    DoubleClickStep,
    DownloadStep,
    ExpectStep,
    FillStep,
    HoverStep,
    IfStep,
    OpenStep,
    Path,
    PressStep,
    ReadStep,
    Step,
    StepResult,
    every_step,
)
from catcron.protocol.targets import Doubt, Target
from catcron.web.hosts import covers, host_of


class StepFailed(CatcronError):
    def __init__(self, path: Path, step: Step, cause: CatcronError) -> None:
        number = ".".join(str(each + 1) for each in path)
        super().__init__(cause.code, Why.stepFailed(number, step.__struct_config__.tag, cause))
        self.doubt = (cause.sight.doubt if isinstance(cause, NotFound) else None) or Doubt([])
        self.doubt.step = path


@dataclass
class Replay:
    finder: Finder
    # By its name: a secret, and the host that it is for.
    secret: Callable[[str], Awaitable[tuple[str, str]]]
    save: Callable[[Download], Awaitable[None]]
    # What each placeholder stands for.
    texts: dict[str, str]
    # Between steps, for a user who is watching.
    pause_seconds: float = 0
    data: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.tab, self._steady = self.finder.tab, self.finder.steady
        self._frame_id = 0
        self._earlier_failures: list[FailedRequest] = []

    async def run(self, steps: list[Step], results: list[StepResult]) -> None:
        """`results` is filled in as it goes, so that it is true however the run ends."""
        targets = (getattr(step, "target", None) for _, step in every_step(steps))
        self.finder.targets = [*filter(None, targets)]
        await self._run(steps, results, [])
        last, result = steps[-1], results[-1]
        if result.status == "success" and isinstance(last, ExpectStep | ReadStep | DownloadStep):
            return
        try:
            await self._check_end()
        except CatcronError as error:
            result.status = "error"
            result.error, result.reason = text_and_reason(words_of(error))
            raise StepFailed([len(steps) - 1], last, error) from None

    async def _run(self, steps: list[Step], results: list[StepResult], outer: Path) -> None:
        results += (StepResult("skipped", 0) for _ in steps)
        for number, (step, result) in enumerate(zip(steps, results, strict=True)):
            await asyncio.sleep(self.pause_seconds)
            start, result.status = self._steady(), "error"
            try:
                await self._do(step, result, [*outer, number])
                result.status = "success"
            except CatcronError as error:
                result.error, result.reason = text_and_reason(words_of(error))
                if not (step.optional and _is_simply_absent(error)):
                    is_inner = isinstance(error, StepFailed)
                    raise error if is_inner else StepFailed([*outer, number], step, error) from None
                result.status = "skipped"
            finally:
                result.milliseconds = round((self._steady() - start) * 1000)

    async def _check_end(self) -> None:
        """With no check of its own, a job still fails if the site has plainly refused it."""
        load = await self.tab.calm(SETTLE_MS)
        sight = await self.finder.look(None, self._steady() + DEFAULT_SECONDS)
        if problem := sight.wall or self.finder.bad_answer():
            raise CatcronError("conflict", problem)
        failures = [*load.failures]
        for each in self._earlier_failures:
            with suppress(ValueError):
                failures.remove(each)
        for each in failures:
            if covers(self.tab.hosts or [], host_of(each.url)):
                address = shown_page(each.url)
                if each.status:
                    raise Why.answeredBadly.error(address, each.status)
                raise Why.notAnswered.error(address)

    async def _do(self, step: Step, result: StepResult, path: Path) -> None:
        match step:
            case OpenStep():
                await self._open(step)
            case ClickStep() | DoubleClickStep() | HoverStep():
                kind: Any = step.__struct_config__.tag
                await self._act(step, step.target, Action(kind, confirm=step.confirm))
            case FillStep():
                await self._act(step, step.target, await self._filling(step))
            case PressStep():
                action = Action("press", key=read_key(step.key), confirm=step.confirm)
                await self._act(step, step.target, action)
            case DownloadStep():
                await self._act(step, step.target, Action("download", confirm=step.confirm))
                await self.save(await self.tab.take_download(self._frame_id, _seconds(step) * 1000))
            case ExpectStep() if step.gone:
                await self._expect_gone(step)
            case ExpectStep():
                await self.finder.wait_for(
                    step.target, self._deadline(step), text=step.text, is_affirmed=True
                )
            case ReadStep():
                await self._read(step)
            case IfStep() if await self._is_there(step):
                result.steps = []
                await self._run(step.steps, result.steps, path)

    async def _open(self, step: OpenStep) -> None:
        url = self._filled(step.url, partial(quote, safe=""))
        self.finder.is_any_record |= url != step.url
        await self.tab.go_to(url, timeout=_seconds(step) * 1000)
        self._frame_id, self._earlier_failures = 0, (await self.tab.calm()).failures

    async def _filling(self, step: FillStep) -> Action:
        if step.secret:
            value, host = await self.secret(step.secret)
            return Action("fill", value, confirm=step.confirm, secret_host=host)
        text = self._filled(step.value) if isinstance(step.value, str) else str(step.value).lower()
        return Action("fill", text, confirm=step.confirm)

    def _filled(self, text: str, escape: Callable[[str], str] = str) -> str:
        try:
            return templates.filled(text, self.texts, escape)
        except KeyError as missing:
            raise Why.nothingFor.error(missing.args[0]) from None

    async def _act(self, step: Step, target: Target | None, action: Action) -> None:
        deadline, spot = self._deadline(step), None
        if in_first_row := bool(target and target.clues and target.clues.in_first_row):
            await self.tab.settle("body")  # A list may be drawn from a cache, and then again.
        while True:
            if target:
                # What may be absent is not to be replaced, and a secret goes to no guessed field.
                is_fixed = step.optional or action.secret_host
                find = partial(self.finder.wait_for, is_control=True)
                sight = await (find if is_fixed else self.finder.wait_or_mend)(target, deadline)
                spot, self._frame_id = sight.spot, sight.frame_id
            self._earlier_failures = (await self.tab.calm()).failures
            try:
                effects = await self.tab.act_at(spot, action, self._frame_id)
                break
            except CatcronError as error:
                # It has been drawn again since it was seen, or is still disabled.
                if error.code != "notDelivered":
                    raise
                if self._steady() >= deadline:
                    raise CatcronError("conflict", words_of(error)) from None
            await asyncio.sleep(POLL_SECONDS)
        self.finder.is_any_record |= in_first_row
        if action.kind != "download":
            await self.tab.follow(effects)

    async def _read(self, step: ReadStep) -> None:
        # What is there at first may be a stand-in, such as 0 or “Loading”.
        await self.tab.settle("body")
        read_as = step.read_as or "text"
        sight = await self.finder.wait_for(step.target, self._deadline(step), read_as=read_as)
        self.data[step.name], self.texts[step.name] = sight.value, sight.text

    async def _expect_gone(self, step: ExpectStep) -> None:
        # A page that is still drawing lacks everything.
        await self.tab.settle("body")
        deadline = self._deadline(step)
        while True:
            sight = await self.finder.look(
                self.finder.as_used(step.target), deadline, text=step.text
            )
            problem = sight.wall or self.finder.bad_answer()
            if sight.presence == "absent" and not problem:
                return
            if self._steady() >= deadline:
                said = step.target.title() if step.target else step.text
                raise NotFound(Sight("there"), problem or Why.stillThere(said))
            await asyncio.sleep(5 * POLL_SECONDS)

    async def _is_there(self, step: IfStep) -> bool:
        """Most runs will not find it, so it is given only until the page holds still."""
        look = {"is_control": not step.target.selector}
        if (await self.finder.look(step.target, self._deadline(step), **look)).presence == "there":
            return True
        await self.tab.settle("body")
        try:
            deadline = self._steady() + (step.timeout_seconds or 0)
            await self.finder.wait_for(step.target, deadline, **look)
        except NotFound as error:
            if error.sight.presence == "absent":
                return False
            raise
        return True

    def _deadline(self, step: Step) -> float:
        return self._steady() + _seconds(step)


def _seconds(step: Step) -> float:
    return step.timeout_seconds or DEFAULT_SECONDS


def _is_simply_absent(error: CatcronError) -> bool:
    return isinstance(error, NotFound) and error.sight.presence == "absent"
