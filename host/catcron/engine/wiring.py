"""Making the engine's parts, and joining them."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from msgspec import Raw

from catcron.engine.archive.importer import Importer
from catcron.engine.browser.browsers import Browsers
from catcron.engine.browser.contexts import Contexts
from catcron.engine.browser.notices import Notices
from catcron.engine.browser.opened_tabs import OpenedTabs
from catcron.engine.browser.script_feed import ScriptFeeds
from catcron.engine.changes import Changes
from catcron.engine.channels.courier import Courier
from catcron.engine.chat.conversations import Conversations
from catcron.engine.chat.turns import Turns
from catcron.engine.connection import Connection
from catcron.engine.dispatch import Dispatcher, Parts
from catcron.engine.files.folders import Folders
from catcron.engine.gm.permits import Permits
from catcron.engine.methods import METHODS
from catcron.engine.models.browsing import Browsing
from catcron.engine.models.budgets import Budgets
from catcron.engine.models.questions import Questions
from catcron.engine.models.supervisor import Supervisor
from catcron.engine.models.tool_answers import ToolAnswers
from catcron.engine.models.warm_up import WarmUp
from catcron.engine.scripts.config_reader import ConfigReader
from catcron.engine.scripts.installs import Installs
from catcron.engine.scripts.passwords import Passwords
from catcron.engine.scripts.shared_values import SharedValues
from catcron.engine.scripts.updates import Updates
from catcron.engine.skills.calls import SkillCalls
from catcron.engine.stages.model import ModelStage
from catcron.engine.stages.password_wait import PasswordWait
from catcron.engine.stages.watch import Watches
from catcron.engine.stages.watch_reader import WatchReader
from catcron.engine.steps.stage import StepsStage
from catcron.engine.tasks.results import Results
from catcron.engine.tasks.rows import TaskRows
from catcron.engine.ticker import Ticker
from catcron.engine.workers.pool import Workers
from catcron.mcp_client.rules import refuse_new_programs
from catcron.protocol.errors import CatcronError
from catcron.rpc.peer import TakeEvents
from catcron.scripts.installer import Installer
from catcron.scripts.reach import Reach
from catcron.scripts.registry import Registry
from catcron.scripts.tool_access import ToolAccess
from catcron.scripts.values import Values
from catcron.store.database import Database
from catcron.store.folder_upgrade import copy_task_files
from catcron.store.settings import SettingsFile
from catcron.store.tables import Store
from catcron.system import paths
from catcron.tasks.catalog import Catalog
from catcron.tasks.clock import Clock
from catcron.tasks.listeners import Listeners, ListeningPage
from catcron.tasks.options.rules import OptionRules
from catcron.tasks.scheduler import Scheduler


class Engine:
    """Only the server holds this. A handler can ask for each part that is given to `add`."""

    def __init__(self, clock: Clock) -> None:
        parts = Parts()
        add = parts.add
        add(clock)
        database = self._database = Database(Path(paths.database_file()))
        store = add(Store(database))
        for table in vars(store).values():
            add(table)
        self._reports = store.reports
        # Remembered until the next commit, since finding out may read every task.
        self._has_plans: bool | None = None
        copy_task_files(store)
        settings = add(SettingsFile(Path(paths.settings_file()), database, refuse_new_programs))
        ticker = self._ticker = add(Ticker(self._tick))
        workers = self._workers = add(Workers())
        budgets = add(Budgets(store.usage, clock, settings))
        self._warm_up = WarmUp(store, clock, settings, budgets, workers)
        supervisor = Supervisor(store, budgets, workers)
        registry = add(Registry(store, clock))
        browsers = self._browsers = add(Browsers())
        browsing = Browsing(registry.find, browsers)
        values, access = add(Values(store)), add(ToolAccess(registry, settings))
        passwords = self._passwords = add(Passwords(store, registry, workers))
        skill_calls = add(SkillCalls(registry, browsers, values, passwords, access, workers))
        tool_servers = Listeners[ListeningPage]()
        tools = ToolAnswers(tool_servers, access, skill_calls)
        watch_reader = add(WatchReader(settings, workers, browsers))
        watches = Watches(store, clock, watch_reader, browsing.watch_hosts)
        self._notices = add(Notices(store.notices, browsers))
        self._changes = add(Changes(self._notices.show))
        folders = add(Folders(settings, database, self._changes))
        questions = add(Questions(settings, supervisor, clock))
        steps = add(
            StepsStage(store, clock, settings, workers, browsers, folders, registry.find, questions)
        )
        scheduler = self._scheduler = Scheduler(
            store=store,
            clock=clock,
            stages={
                "steps": steps,
                "watch": watches,
                "model": ModelStage(store, settings, supervisor, browsing, tools, workers),
            },
            tool_servers=tool_servers,
            wake=ticker.wake,
            settings=settings.current,
            has_browser=browsers.any_open,
            redactor_of=registry.redactor,
            password_wait=PasswordWait(passwords).if_needed,
        )
        add(scheduler)
        rules = add(OptionRules(clock, settings.current, access.require_servers))
        catalog = add(Catalog(store, clock, scheduler, rules))
        installer = add(Installer(store, registry, scheduler, catalog))
        feeds = self._feeds = add(ScriptFeeds(registry, installer, workers.run))
        results = self._results = add(Results(store))
        scheduler.history.on_run_end = results.touch
        listeners: list[Listeners[Any]] = [scheduler.listeners, tool_servers, results.listeners]
        self.contexts = add(Contexts(browsers, listeners, self._page_is_ready, registry.redactor))
        courier = self._courier = add(Courier(store, clock, settings, workers))
        self._importer = add(
            Importer(store, clock, catalog, registry, installer, settings, workers, feeds)
        )
        add(SharedValues(database, values, registry, self.contexts))
        add(Permits(add(Reach(store, registry)), registry, clock))
        self._updates = add(Updates(store, registry, workers, clock, settings))
        add(OpenedTabs(browsers, self.contexts))
        reader = add(ConfigReader(registry, workers, feeds.send))
        add(Installs(registry, installer, workers, feeds, reader, self.contexts, folders))
        add(Conversations(store, clock, settings))
        add(Turns(clock, settings, supervisor, registry, browsing, tools, passwords))
        add(TaskRows(store, clock, budgets, registry))
        self._dispatcher = add(Dispatcher(METHODS, parts))
        database.on_commit = self._committed
        store.outbox.on_add = courier.wake
        ticker.wake()
        courier.wake()
        self._importer.resume()

    def call(self, connection: Connection, method: str, params: Raw) -> object:
        self._browsers.require_matching(connection)
        if self._database.in_transaction:  # A shared one, which an error must not spoil.
            with self._database.savepoint():
                return self._dispatcher.call(connection, method, params)
        self._settle()
        return self._dispatcher.call(connection, method, params)

    @contextmanager
    def shared_commit(self) -> Iterator[TakeEvents]:
        self._settle()
        with self._database.transaction():
            yield self._database.take_events

    def has_its_database(self) -> bool:
        return self._database.is_in_place()

    def has_runs(self) -> bool:
        self._settle()
        return self._scheduler.running > 0

    def has_work(self) -> bool:
        """Whether stopping now would cut something short, strand it, or miss a task's slot."""
        parts = self._scheduler, self._courier, self._importer, self._passwords
        if any(part.is_busy() for part in parts):
            return True
        if self._has_plans is None:
            self._has_plans = self._reports.has_plans_without_browser()
        return self._has_plans

    def forget(self, connection: Connection) -> None:
        self._changes.forget(connection)
        self._browsers.detach(connection)
        self._feeds.stop(connection)
        self._notices.show()

    def shut_down(self) -> None:
        self._ticker.stop()
        self._warm_up.stop()
        self._changes.stop()
        self._courier.stop()
        self._importer.stop()
        self._passwords.stop()
        self._updates.stop()
        self._database.on_commit = lambda: None
        self._scheduler.shut_down()

    def close(self) -> None:
        self._workers.close()
        self._database.close()

    def _tick(self) -> float | None:
        return self._warm_up.expect(self._scheduler.tick())

    def _settle(self) -> None:
        """A request must see runs that have just ended. If the disk is full, reads still work."""
        with suppress(CatcronError):
            self._scheduler.settle()

    def _page_is_ready(self) -> None:
        self._ticker.wake()
        self._results.wake()

    def _committed(self) -> None:
        self._has_plans = None
        asyncio.get_running_loop().call_soon(self._ticker.wake)
        self._changes.announce()
