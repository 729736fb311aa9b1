"""The attached browsers: which one to ask, and what they all must be told."""

import logging

from msgspec import Raw

from catcron.engine.session import Session
from catcron.protocol.errors import CatcronError
from catcron.scripts.registry import Registry
from catcron.store.tables import Store

log = logging.getLogger(__name__)


class Browsers:
    def __init__(self, store: Store, registry: Registry) -> None:
        self.attached: list[Session] = []
        self._store = store
        self._registry = registry
        self._showing = False

    def attach(self, session: Session) -> None:
        if session not in self.attached:
            self.attached.append(session)
        self.send_scripts([session])
        self.show_notices()

    def detach(self, session: Session) -> None:
        if session in self.attached:
            self.attached.remove(session)
            self.show_notices()

    def choose(self, preferred: Session | None = None) -> Session:
        if preferred and preferred.browser:
            return preferred
        for session in self.attached:
            if session.can_reply:
                return session
        raise CatcronError("noBrowser", "no browser with the catcron extension is open")

    def send_scripts(self, sessions: list[Session] | None = None) -> None:
        if sessions := sessions or self.attached:
            params = {"scripts": self._registry.injections()}
            for session in sessions:
                session.notify("scripts.sync", params)

    def show_notices(self) -> None:
        """Hand the stored notifications to one browser, oldest first."""
        browser = next((session for session in self.attached if session.can_reply), None)
        if browser is None or self._showing or not (oldest := self._store.notices.oldest()):
            return
        number, notice = oldest

        def on_reply(reply: Raw | CatcronError) -> None:
            self._showing = False
            if not browser.can_reply:
                return  # It stays stored, for the next browser.
            if isinstance(reply, CatcronError):
                log.warning("the browser could not show a notification: %r", str(reply))
            try:
                self._store.notices.remove(number)
            except CatcronError as error:
                log.error("%s", error)
            else:
                self.show_notices()

        self._showing = True
        browser.ask("notice.show", notice, on_reply)
