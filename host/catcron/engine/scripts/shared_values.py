"""Writing values, and telling each page that holds a copy of them to read without waiting."""

import functools

from catcron.engine.browser.context import Context
from catcron.engine.browser.contexts import Contexts
from catcron.engine.browser.page_events import tell_pages
from catcron.protocol.browser.events import ValuesChanged
from catcron.protocol.browser.scripts import ValueChanged
from catcron.protocol.scripts import Script
from catcron.scripts import grants
from catcron.scripts.registry import Registry
from catcron.scripts.values import Changes, Values, sharers
from catcron.store.database import Database


class SharedValues:
    def __init__(
        self, database: Database, values: Values, registry: Registry, contexts: Contexts
    ) -> None:
        self._database = database
        self._values = values
        self._registry = registry
        self._contexts = contexts

    def write(self, script: Script, changes: Changes, writer: Context | None = None) -> None:
        self._values.write(script, changes)
        self._database.after_commit(functools.partial(self._tell, script, changes, writer))

    def _tell(self, script: Script, changes: Changes, writer: Context | None) -> None:
        scripts = [script, *sharers(script, script.id, self._registry.all())]
        readers = [each for each in scripts if each.enabled and grants.reads_values(each)]
        pages = [
            page
            for reader in readers
            for page in self._contexts.in_browsers(reader.id)
            if page is not writer
        ]
        if len(changes) > 1:
            tell_pages(pages, ValuesChanged(dict(changes)))
            return
        for name, value in changes.items():
            for page in pages:
                page.connection.notify(ValueChanged(page.name, name, value))
