"""Running a skill's script: each call gets a sandbox, and a token with that script's grants."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from catcron.engine.browser.browsers import Browser, Browsers
from catcron.engine.browser.context import Context
from catcron.engine.browser.tab import Tab
from catcron.engine.browser.tool_calls import call_in_page
from catcron.engine.scripts.passwords import Passwords
from catcron.engine.workers.pool import Workers
from catcron.protocol.browser.scripts import SkillFrames
from catcron.protocol.jobs.scripts import GuardLoops
from catcron.protocol.reasons import Why
from catcron.protocol.scripts import Injection, Script
from catcron.protocol.skills import AskConfirmed, UseSkillScript
from catcron.protocol.tools import UseOwnTool
from catcron.scripts import grants
from catcron.scripts.registry import Registry, compose, count_lines
from catcron.scripts.tool_access import ToolAccess, record_of
from catcron.scripts.values import Values

START_SECONDS = 30


class _Frame(NamedTuple):
    browser: Browser
    injection: Injection
    started: asyncio.Future[Context]


@dataclass
class SkillCalls:
    registry: Registry
    browsers: Browsers
    values: Values
    passwords: Passwords
    access: ToolAccess
    workers: Workers

    def __post_init__(self) -> None:
        self._frames: dict[str, _Frame] = {}

    def confirmed(self, question: AskConfirmed) -> str | None:
        record = record_of(self.registry, question.skill)
        return record.version if record and record.enabled else None

    def unset(self, record: Script, required: list[str]) -> list[str]:
        config = self._config(record)
        unread = self.values.unread(record)
        in_keyring = [field.name for field in record.config or [] if field.key in unread]
        return [name for name in required if config.get(name, "") == "" and name not in in_keyring]

    async def call(
        self, use: UseSkillScript, script_id: str | None, folder: str, tabs: dict[str, Tab]
    ) -> str:
        """`script_id` is the script whose model is calling. None is the user.

        `tabs` has each skill's work tab, so that one script can read what another has opened.
        """
        if record := record_of(self.registry, use.skill):
            await self.passwords.read(record.id)
        record = record_of(self.registry, use.skill)
        if record is None or record.version != use.digest:
            raise Why.skillChanged.error()
        self.access.require_skill(script_id, record)
        if unset := self.unset(record, use.required):
            raise Why.skillNotConfigured.error(", ".join(unset), record.name)
        given = {"args": use.arguments, "config": self._config(record)}
        browser, call_id = self.browsers.choose(), os.urandom(16).hex()
        libraries = self.registry.libraries(record)
        required = [libraries[url] for url in use.script.requires]
        code = compose(record.id, use.script.source, required, "args")
        if browser.family == "firefox":
            code = await self.workers.run(GuardLoops(code), START_SECONDS)
        with self._frame(browser, record, use, code, call_id, folder) as started:
            await asyncio.wait([started], timeout=min(START_SECONDS, use.seconds))
            if not started.done():
                raise Why.sandboxNotStarted.error()
            request = UseOwnTool(use.script.name, given, use.seconds)
            page = started.result()
            if use.skill not in tabs:
                tabs[use.skill] = page.tabs.make(is_needed=lambda: True)
            page.tabs.work_tab = tabs[use.skill]
            try:
                return await call_in_page(page, request, turn_id=call_id)
            finally:
                page.tabs.work_tab = None  # Or it would close with the sandbox.

    def note_start(self, call_id: str, context: Context) -> None:
        """Only the first counts, so a sandbox that is started again runs nothing."""
        if (frame := self._frames.get(call_id)) and not frame.started.done():
            frame.started.set_result(context)

    def _config(self, record: Script) -> dict[str, object]:
        stored = self.values.read(record)
        fields = [field for field in record.config or [] if field.key in stored]
        return {field.name: msgspec.json.decode(stored[field.key]) for field in fields}

    @contextmanager
    def _frame(
        self,
        browser: Browser,
        record: Script,
        use: UseSkillScript,
        code: str,
        call_id: str,
        folder: str,
    ) -> Iterator[asyncio.Future[Context]]:
        asked = {grants.OFFERED.get(name) for name in use.script.grants}
        held = [name for name in record.grants if name in asked]
        script = msgspec.structs.replace(record, grants=held, background=True)
        with self.registry.lend_token(script, folder) as token:
            injection = self.registry.injection(script)
            injection.token, injection.code, injection.call_id = token, code, call_id
            injection.lines = count_lines(use.script.source)
            started = asyncio.get_running_loop().create_future()
            self._frames[call_id] = _Frame(browser, injection, started)
            try:
                self._send_frames(browser)
                yield started
            finally:
                del self._frames[call_id]
                self._send_frames(browser)

    def _send_frames(self, browser: Browser) -> None:
        wanted = [frame.injection for frame in self._frames.values() if frame.browser is browser]
        browser.connection.notify(SkillFrames(wanted))
