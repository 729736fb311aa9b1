"""Handing the stored notifications to one browser, oldest first. Many become one summary."""

import asyncio
import logging
from collections import deque

from msgspec import Raw

from catcron.engine.browser.browsers import Browsers
from catcron.protocol.browser.scripts import Notice
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.reasons import Why
from catcron.store.notices import Backlog, NoticeTable

MOST_SHOWN_SINGLY = 10
# Once the tasks have shown that many in this time, theirs gather for as long again.
BURST_SECONDS = 15

log = logging.getLogger(__name__)


class Notices:
    def __init__(self, table: NoticeTable, browsers: Browsers) -> None:
        self._table = table
        self._browsers = browsers
        self._showing = False
        self._shown_at: deque[float] = deque(maxlen=MOST_SHOWN_SINGLY)
        self._gathering: asyncio.TimerHandle | None = None

    def show(self) -> None:
        browser = self._browsers.first()
        if browser is None or self._showing:
            return
        if not (backlog := self._table.oldest_backlog(only_scripts=bool(self._gathering))):
            return
        numbers, notice = _next_to_show(backlog)
        if notice.script_id is None:
            self._gather_if_burst(backlog.total > MOST_SHOWN_SINGLY)

        def on_reply(reply: Raw | CatcronError) -> None:
            self._showing = False
            if not browser.connection.can_reply:
                return  # It stays stored, for the next browser.
            if isinstance(reply, CatcronError):
                log.warning("the browser could not show a notification: %r", str(reply))
            try:
                self._table.remove(numbers)
            except CatcronError as error:
                log.error("%s", error)
            else:
                self.show()

        self._showing = True
        browser.connection.send(notice, on_reply)

    def _gather_if_burst(self, is_summary: bool) -> None:
        loop, times = asyncio.get_running_loop(), self._shown_at
        times.append(loop.time())
        if is_summary or (len(times) == times.maxlen and times[-1] - times[0] < BURST_SECONDS):
            self._gathering = loop.call_later(BURST_SECONDS, self._end_gathering)

    def _end_gathering(self) -> None:
        self._gathering = None
        self.show()


def _next_to_show(backlog: Backlog) -> tuple[list[int], Notice]:
    numbers, notices = list(backlog.notices), list(backlog.notices.values())
    if backlog.total <= MOST_SHOWN_SINGLY:
        return numbers[:1], notices[0]
    lines = dict.fromkeys(clip(f"{each.title}: {each.message}", 60) for each in reversed(notices))
    text = clip("\n".join(" ".join(line.split()) for line in lines), 300)
    title = Why.manyNotifications(backlog.total)
    return numbers, Notice(title.text, text, script_id=notices[0].script_id, title_reason=title)
