"""Every script that is running in a page. A context ends with its page or its connection."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from catcron.engine.browser.browsers import Browsers
from catcron.engine.browser.context import Context
from catcron.engine.connection import Connection
from catcron.protocol.errors import CatcronError
from catcron.redactor import Redactor
from catcron.tasks.listeners import Listeners

MAX_CONTEXTS = 10_000

# By the shim's name for a page, then by script.
_Pages = dict[str | None, dict[str | None, Context]]


@dataclass
class Contexts:
    browsers: Browsers
    listeners: list[Listeners[Any]]
    wake: Callable[[], None]
    redactor: Callable[[str | None], Redactor]

    def __post_init__(self) -> None:
        self._pages: dict[Connection, _Pages] = {}

    def open(self, connection: Connection, name: str | None, script_id: str | None) -> Context:
        """The context, which is made if it is new."""
        pages = self._pages.setdefault(connection, {})
        if name not in pages and len(pages) >= MAX_CONTEXTS:
            raise CatcronError("limitExceeded", f"a connection may have {MAX_CONTEXTS:,} contexts")
        in_page = pages.setdefault(name, {})
        if script_id not in in_page:
            in_page[script_id] = Context(
                connection,
                name,
                script_id,
                self.browsers,
                self._ready,
                functools.partial(self.redactor, script_id),
            )
        return in_page[script_id]

    def on(self, connection: Connection) -> list[Context]:
        pages = self._pages.get(connection, {})
        return [context for in_page in pages.values() for context in in_page.values()]

    def in_browsers(self, script_id: str) -> list[Context]:
        return [
            in_page[script_id]
            for browser in self.browsers.all()
            for in_page in self._pages.get(browser.connection, {}).values()
            if script_id in in_page
        ]

    def resume(self, connection: Connection) -> None:
        for context in self.on(connection):
            self._ready(context)

    def close_page(self, connection: Connection, name: str | None) -> None:
        for context in self._pages.get(connection, {}).pop(name, {}).values():
            self._close(context)

    def close_connection(self, connection: Connection) -> None:
        for context in self.on(connection):
            self._close(context)
        self._pages.pop(connection, None)

    def close_script(self, script_id: str) -> None:
        for pages in self._pages.values():
            for in_page in pages.values():
                if context := in_page.pop(script_id, None):
                    self._close(context)

    def _ready(self, context: Context) -> None:
        for listeners in self.listeners:
            listeners.reconsider(context)
        self.wake()

    def _close(self, context: Context) -> None:
        for listeners in self.listeners:
            listeners.remove_page(context)
        context.close()
