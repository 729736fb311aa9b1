"""The attached browsers, their work tabs, and which browser to ask."""

import asyncio

from catcron.engine.connection import Connection
from catcron.protocol.browser.tabs import CloseTab, Family, OpenTab
from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import Why
from catcron.protocol.status import MISMATCH, MISMATCH_CURE

OPEN_SECONDS = 30


class WorkTabs:
    """A browser's background tabs for reading pages, so that none of the user's is taken over.

    A tab counts until the browser says that it has gone.
    """

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self._open: set[int] = set()

    def __contains__(self, tab_id: int | None) -> bool:
        return tab_id in self._open

    async def open(self, hosts: list[str] | None, is_drawn: bool = False) -> int:
        as_in_urls = hosts and [f"[{host}]" if ":" in host else host for host in hosts]
        opening = asyncio.create_task(
            self.connection.ask(OpenTab(as_in_urls, is_drawn), seconds=None)
        )
        try:
            await asyncio.wait([opening], timeout=OPEN_SECONDS)
            if not opening.done():
                raise Why.noTabOpened.error(OPEN_SECONDS)
        except BaseException:
            opening.add_done_callback(self._close_unwanted)
            raise
        self.adopt(opening.result())
        return opening.result()

    def adopt(self, tab_id: int) -> None:
        self._open.add(tab_id)

    def close(self, tab_id: int) -> None:
        self.connection.notify(CloseTab(tab_id))

    def has_gone(self, tab_id: int) -> None:
        self._open.discard(tab_id)

    def _close_unwanted(self, opening: asyncio.Task[int]) -> None:
        if not opening.cancelled() and opening.exception() is None:
            self.close(opening.result())


class Browser:
    def __init__(self, connection: Connection, family: Family) -> None:
        self.connection = connection
        self.family = family
        self.work_tabs = WorkTabs(connection)


class Browsers:
    def __init__(self) -> None:
        self._attached: dict[Connection, Browser] = {}
        self._user_scripts_off: set[Connection] = set()
        # The extensions that were refused, since they are of another release.
        self.mismatched: dict[Connection, Family] = {}

    def all(self) -> list[Browser]:
        return list(self._attached.values())

    def on(self, connection: Connection) -> Browser | None:
        return self._attached.get(connection)

    def attach(self, connection: Connection, family: Family) -> None:
        self._attached.setdefault(connection, Browser(connection, family)).family = family

    def require_matching(self, connection: Connection) -> None:
        if connection in self.mismatched:
            raise CatcronError("mismatch", f"{MISMATCH}. {MISMATCH_CURE}")

    def detach(self, connection: Connection) -> None:
        self._attached.pop(connection, None)
        self.mismatched.pop(connection, None)
        self._user_scripts_off.discard(connection)

    def note_user_scripts(self, connection: Connection, allowed: bool) -> None:
        if allowed:
            self._user_scripts_off.discard(connection)
        else:
            self._user_scripts_off.add(connection)

    def without_user_scripts(self) -> list[Browser]:
        return [each for each in self.all() if each.connection in self._user_scripts_off]

    def first(self) -> Browser | None:
        return next((each for each in self.all() if each.connection.can_reply), None)

    def any_open(self) -> bool:
        return self.first() is not None

    def choose(self, preferred: Connection | None = None) -> Browser:
        if browser := (preferred and self.on(preferred)) or self.first():
            return browser
        raise Why.noBrowser.error()
