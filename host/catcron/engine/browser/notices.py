"""Handing the stored notifications to one browser, oldest first."""

import logging

from msgspec import Raw

from catcron.engine.browser.browsers import Browsers
from catcron.protocol.errors import CatcronError
from catcron.store.notices import NoticeTable

log = logging.getLogger(__name__)


class Notices:
    def __init__(self, table: NoticeTable, browsers: Browsers) -> None:
        self._table = table
        self._browsers = browsers
        self._showing = False

    def show(self) -> None:
        browser = self._browsers.first()
        if browser is None or self._showing or not (oldest := self._table.oldest()):
            return
        number, notice = oldest

        def on_reply(reply: Raw | CatcronError) -> None:
            self._showing = False
            if not browser.connection.can_reply:
                return  # It stays stored, for the next browser.
            if isinstance(reply, CatcronError):
                log.warning("the browser could not show a notification: %r", str(reply))
            try:
                self._table.remove(number)
            except CatcronError as error:
                log.error("%s", error)
            else:
                self.show()

        self._showing = True
        browser.connection.send(notice, on_reply)
