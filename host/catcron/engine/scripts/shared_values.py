"""Writing values, and telling each page that holds a copy of them to read without waiting."""

import functools
from dataclasses import dataclass

from catcron.engine.browser.context import Context
from catcron.engine.browser.contexts import Contexts
from catcron.protocol.browser.events import ValuesChanged
from catcron.protocol.browser.scripts import ValueChanged
from catcron.protocol.scripts import Script
from catcron.scripts import grants
from catcron.scripts.registry import Registry
from catcron.scripts.values import Changes, Values, sharers
from catcron.store.database import Database


@dataclass
class SharedValues:
    database: Database
    values: Values
    registry: Registry
    contexts: Contexts

    def write(self, script: Script, changes: Changes, writer: Context | None = None) -> None:
        self.values.write(script, changes)
        self.database.after_commit(functools.partial(self._tell, script, changes, writer))

    def _tell(self, script: Script, changes: Changes, writer: Context | None) -> None:
        scripts = [script, *sharers(script, script.id, self.registry.all())]
        readers = [each for each in scripts if each.enabled and grants.reads_values(each)]
        pages = [
            page
            for reader in readers
            for page in self.contexts.in_browsers(reader.id)
            if page is not writer
        ]
        for page in pages:
            if len(changes) > 1:
                page.tell(ValuesChanged(dict(changes)))
            elif changes:
                ((name, value),) = changes.items()
                page.connection.notify(ValueChanged(page.name, name, value))
