"""When the user hears of a run, and in what words. Callers save the record, in one transaction."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from catcron.protocol.addresses import hide_addresses
from catcron.protocol.browser.scripts import Notice
from catcron.protocol.channels import ChannelMessage
from catcron.protocol.reasons import Why, Words
from catcron.protocol.settings import Settings
from catcron.protocol.tasks import Run, Task
from catcron.store.database import as_json
from catcron.store.folder_names import folder_of
from catcron.store.tables import Store
from catcron.store.tasks import Ledger, Record
from catcron.system import paths
from catcron.tasks.clock import DAY_MS, Clock
from catcron.tasks.deliveries import Deliveries
from catcron.text import checksum

# A page or a model may word each failure anew. After this many causes, one a day is told.
CAUSES_TOLD_AT_ONCE = 3
CAUSES_REMEMBERED = 20
# Times, counts and ids differ between failures of one cause. An HTTP status does not.
_INCIDENTAL = re.compile(r"(?<!HTTP )\b\w*\d\w*", re.ASCII)

# The user hears of a pause and of a spent budget even if the task is not set to notify.
Kind = Literal["result", "failure", "recovery", "pause", "budget"]


class Announcer:
    def __init__(self, store: Store, clock: Clock, settings: Callable[[], Settings]) -> None:
        self._store = store
        self._clock = clock
        self._settings = settings
        self._deliveries = Deliveries(store)

    def succeeded(self, record: Record, run: Run) -> None:
        """Also for a watch that found no change, whose run is `skipped`."""
        task, ledger = record.task, record.ledger
        news = _news(task, run)
        plain = run.plain if news else None
        if ledger.told_of_failure:
            ledger.told_of_failure, ledger.told_causes = False, []
            words = Why.workingAgainWith(news) if news else Why.workingAgain()
            self._tell("recovery", task, run, words, plain and Why.workingAgainWith(plain))
        elif news:
            self._tell("result", task, run, news, plain)

    def failed(self, record: Record, run: Run) -> None:
        if self._take_new_cause(record.ledger, run.error or ""):
            self._tell("failure", record.task, run, Why.failed(run.why))

    def overdue(self, record: Record) -> None:
        """The messages belong to no stored run: the waiting one will have its own when it ends."""
        if self._take_new_cause(record.ledger, Why.overdue.name):
            self._tell("failure", record.task, Run("", record.task.id, "waiting"), Why.overdue())

    def paused(self, record: Record, run: Run, reason: Words) -> None:
        record.ledger.told_of_failure = True
        self._tell("pause", record.task, run, reason)

    def over_budget(self, task: Task, run: Run, reason: Words) -> None:
        """Once a day for each limit, however many runs it holds back."""
        database, today = self._store.database, str(self._clock.today())
        told = (database.recall("budgets told") or "").split("\n")
        told = told if told[0] == today else [today]
        if str(reason) not in told:
            database.remember("budgets told", "\n".join([*told, str(reason)]))
            self._tell("budget", task, run, Why.skippedForNow(reason))

    def _take_new_cause(self, ledger: Ledger, error: str) -> bool:
        """Whether to tell of it now. If so, it counts as told until the task recovers."""
        cause, now = checksum(_INCIDENTAL.sub("", error)), self._clock.now()
        is_too_soon = len(ledger.told_causes) >= CAUSES_TOLD_AT_ONCE and (
            0 <= now - ledger.told_at < DAY_MS
        )
        if cause in ledger.told_causes or is_too_soon:
            return False
        ledger.told_causes = [*ledger.told_causes, cause][-CAUSES_REMEMBERED:]
        ledger.told_of_failure, ledger.told_at = True, now
        return True

    def _tell(
        self, kind: Kind, task: Task, run: Run, words: Words, plain: Words | None = None
    ) -> None:
        """`plain` is for a notification, which shows no Markdown."""
        run_id, text = run.id or None, str(words)
        if task.notify or kind in ("pause", "budget"):
            self._store.notices.add(Notice(task.name, plain or words, task.id, run_id))
        texts = dict.fromkeys(task.deliver or [], (task.name, text))
        for channel in self._settings().failure_channels if kind != "result" else []:
            # The task did not name it, so it gets no result, and no address's query values.
            told = str(Why.workingAgain()) if kind == "recovery" else hide_addresses(text)
            texts.setdefault(channel, (hide_addresses(task.name), told))
        now, is_failure = self._clock.now(), kind not in ("result", "recovery")
        messages = {to: ChannelMessage(*t, now, is_failure, run_id) for to, t in texts.items()}
        folder = Path(paths.workspace_folder(folder_of(task))) if run.files else Path()
        for channel in task.deliver or []:
            messages[channel].files = [str(folder / each.path) for each in run.files or []]
        if kind == "result" or kind == "budget" or (kind == "recovery" and _news(task, run)):
            self._deliveries.queue(run, messages)
        else:
            self._deliveries.queue(run, messages, kind)


def _news(task: Task, run: Run) -> Words | None:
    """What a run that did not fail has to say, under the task's `notifyOn`."""
    if run.status != "success" or task.notify_on == "error" or run.quiet:
        return None
    said = run.result or (None if run.data is None else as_json(run.data))
    return said or (Why.done() if task.notify_on != "news" else None)
