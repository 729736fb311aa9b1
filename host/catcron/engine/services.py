"""The engine's parts, wired together."""

import asyncio
import functools
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from catcron import paths
from catcron.engine.agent_runs import AgentRuns
from catcron.engine.browsers import Browsers
from catcron.engine.option_names import check_names
from catcron.engine.page_reader import read_in_browser
from catcron.engine.session import Session
from catcron.engine.ticker import Ticker
from catcron.protocol.tasks import Task
from catcron.protocol.work import PageRequest
from catcron.scripts import grants
from catcron.scripts.registry import Registry
from catcron.store.database import Database
from catcron.store.settings import SettingsFile
from catcron.store.tables import Store
from catcron.tasks.catalog import Catalog
from catcron.tasks.clock import Clock
from catcron.tasks.manual_runs import ManualRuns
from catcron.tasks.scheduler import Scheduler

ANNOUNCE_SECONDS = 0.2


class Services:
    def __init__(self, sessions: set[Session], clock: Clock) -> None:
        self.sessions = sessions
        self.clock = clock
        database = Database(Path(paths.database_file()))
        self.store = Store(database)
        self.settings = SettingsFile(Path(paths.settings_file()), database)
        self.ticker = Ticker(lambda: self.scheduler.tick())
        agent = AgentRuns(self.store, clock, self.settings, self._browser_hosts, self._read_page)
        self.scheduler: Scheduler = Scheduler(self.store, clock, agent, self.ticker.wake)
        check = functools.partial(check_names, self.settings)
        self.catalog = Catalog(self.store, clock, self.scheduler, check)
        self.registry = Registry(self.store, self.scheduler, self.catalog)
        self.browsers = Browsers(self.store, self.registry)
        # One thread, so that a script's file operations happen in the order that it asked.
        self.file_thread = ThreadPoolExecutor(max_workers=1)
        self.manual_runs = ManualRuns(clock)
        self.slow_calls: Counter[str] = Counter()
        self._announcement: asyncio.TimerHandle | None = None
        database.on_commit = self._committed
        self.ticker.wake()

    def announce_change(self) -> None:
        """Tell dashboards to look again, a few times a second at most."""
        if self._announcement is None:
            loop = asyncio.get_running_loop()
            self._announcement = loop.call_later(ANNOUNCE_SECONDS, self._announce)

    def shut_down(self) -> None:
        self.ticker.stop()
        if self._announcement:
            self._announcement.cancel()
        self.store.database.on_commit = lambda: None
        self.scheduler.shut_down()

    def _committed(self) -> None:
        asyncio.get_running_loop().call_soon(self.ticker.wake)
        self.announce_change()

    def _announce(self) -> None:
        self._announcement = None
        self.browsers.show_notices()
        for session in self.sessions:
            if session.watches_changes and not session.congested:
                session.notify("changed", {})

    def _browser_hosts(self, task: Task) -> list[str]:
        return grants.browser_hosts(self.registry.find(task.script_id))

    async def _read_page(self, request: PageRequest, hosts: list[str]) -> object:
        return await read_in_browser(self.browsers.choose(), request, hosts)
