"""When the user hears of a run, and in what words. Callers save the record, in one transaction."""

from collections.abc import Callable
from typing import Literal

from catcron.protocol.browser import Notice
from catcron.protocol.channels import Message
from catcron.protocol.tasks import Run, Task
from catcron.store.database import as_json
from catcron.store.tables import Store
from catcron.store.tasks import Record
from catcron.tasks.clock import Clock
from catcron.tasks.deliveries import Deliveries

RECOVERED = "Working again."

# The user hears of a pause and of a spent budget even if the task is not set to notify.
Kind = Literal["result", "failure", "recovery", "pause", "budget"]
# The names of the channels that hear of any task's trouble.
FailureChannels = Callable[[], list[str]]


class Announcer:
    def __init__(self, store: Store, clock: Clock, failure_channels: FailureChannels) -> None:
        self._store = store
        self._clock = clock
        self._failure_channels = failure_channels
        self._deliveries = Deliveries(store)

    def succeeded(self, record: Record, run: Run) -> None:
        """Also for a watch that found no change, whose run is `skipped`."""
        task, ledger = record.task, record.ledger
        news = _news(task, run)
        if ledger.told_of_failure:
            ledger.told_of_failure = False
            self._tell("recovery", task, run, f"{RECOVERED}\n\n{news}" if news else RECOVERED)
        elif news:
            self._tell("result", task, run, news)

    def failed(self, record: Record, run: Run) -> None:
        if not record.ledger.told_of_failure:
            record.ledger.told_of_failure = True
            self._tell("failure", record.task, run, f"Failed: {run.error}")

    def paused(self, record: Record, run: Run, reason: str) -> None:
        record.ledger.told_of_failure = True
        self._tell("pause", record.task, run, reason)

    def over_budget(self, task: Task, run: Run, reason: str) -> None:
        """Once a day for each limit, however many runs it holds back."""
        database, today = self._store.database, str(self._clock.today())
        told = (database.recall("budgets told") or "").split("\n")
        told = told if told[0] == today else [today]
        if reason not in told:
            database.remember("budgets told", "\n".join([*told, reason]))
            self._tell("budget", task, run, f"Runs are skipped for now: {reason}")

    def _tell(self, kind: Kind, task: Task, run: Run, text: str) -> None:
        if task.notify or kind in ("pause", "budget"):
            self._store.notices.add(Notice(task.name, text, task.id, run.id))
        texts = dict.fromkeys(task.deliver or [], text)
        for channel in self._failure_channels() if kind != "result" else []:
            # It is told of a recovery without the result, which was not meant for it.
            texts.setdefault(channel, RECOVERED if kind == "recovery" else text)
        now, is_failure = self._clock.now(), kind not in ("result", "recovery")
        messages = {to: Message(task.name, t, now, is_failure, run.id) for to, t in texts.items()}
        self._deliveries.queue(run, messages)


def _news(task: Task, run: Run) -> str | None:
    """What a run that did not fail has to say, under the task's `notifyOn`."""
    if run.status != "success" or task.notify_on == "error" or run.quiet:
        return None
    said = run.result or (None if run.data is None else as_json(run.data))
    return said or ("Done." if task.notify_on != "news" else None)
