"""Finding a page of tasks, and making a row of each, with all that is shown beside it."""

from dataclasses import dataclass
from typing import Literal

import msgspec

from catcron.engine.models.budgets import Budgets
from catcron.protocol.errors import clip
from catcron.protocol.reasons import Reason
from catcron.protocol.results import Trend
from catcron.protocol.scripts import Script
from catcron.protocol.structs import Data
from catcron.protocol.tasks import Lack, Status, Task
from catcron.rpc.slices import Sliced
from catcron.scripts.registry import Registry
from catcron.store.reports import Listing
from catcron.store.tables import Store
from catcron.store.tasks import Record, Waiting
from catcron.tasks.agenda import trouble_at
from catcron.tasks.clock import Clock
from catcron.tasks.schedules import read_schedule
from catcron.tasks.stages import StageName, stages_left
from catcron.tasks.trends import trend_of
from catcron.text import folded

OUTCOMES_IN_STRIP = 12
# An answer that may be abridged has this much of its tasks whole.
WHOLE_BYTES = 500_000
_LONG_BYTES = 2000
_ABRIDGED_CHARACTERS = 200


class Row(Data):
    task: Task
    schedule: str
    # Newest first.
    recent: list[Status]
    tokens_today: int
    script_name: str | None = None
    script_disabled: bool = False
    # Of the run that has not ended, if there is one.
    open_status: Status | None = None
    # What it lacks, or else the stage for which it queues.
    waits_for: Lack | StageName | Literal["time"] | None = None
    # When a pending try is due.
    retry_at: int | None = None
    # It is in the group `failing`.
    failing: bool = False
    # Why its runs are skipped today, if a daily limit is spent.
    limit_spent: str | None = None
    limit_reason: Reason | None = None
    # Its long options are cut or left out. `task.get` has them.
    abridged: bool = False
    # Its first number, over the last 30 days.
    trend: Trend | None = None


@dataclass
class TaskRows:
    store: Store
    clock: Clock
    budgets: Budgets
    registry: Registry

    def find(
        self, listing: Listing, limit: int, offset: int = 0, text: str = ""
    ) -> Sliced[tuple[int, list[str]]]:
        """How many there are, and the ids of one page.

        `text` is a task's whole id, or a part of its name or its script's.
        """
        off = [script.id for script in self.registry.all() if not script.enabled]
        if not text:
            batches = self.store.reports.entries(
                self.store.reports.members(listing, off, limit, offset)
            )
            return self.store.reports.count(listing, off), [
                each.id for batch in batches for each in batch
            ]
        wanted = folded(text)
        owners, found = set(), []
        for script in self.registry.all():
            if any(wanted in folded(name) for name in (script.name, *script.names.values())):
                owners.add(script.id)
            yield
        for batch in self.store.reports.entries(self.store.reports.members(listing, off)):
            found += [
                each.id
                for each in batch
                if each.id == wanted or each.owner in owners or wanted in folded(each.name)
            ]
            yield
        return len(found), found[offset : offset + limit]

    def rows(
        self, ids: list[str], language: str = "en", abridge: bool = False
    ) -> Sliced[list[Row]]:
        """Of those that still exist."""
        rows, room = [], WHOLE_BYTES
        for task_id in ids:
            if record := self.store.tasks.get(task_id):
                row, size = self._row(record, language), len(msgspec.json.encode(record.task))
                if abridge and room <= 0 and size > _LONG_BYTES:
                    row.task, row.abridged = _abridged(row.task), True
                room -= size
                rows.append(row)
            yield
        return rows

    def _row(self, record: Record, language: str) -> Row:
        task, waiting = record.task, record.ledger.waiting
        script = self.registry.find(task.script_id)
        is_off = script is not None and not script.enabled
        limit = self.budgets.refusal(task) if task.mode == "internal" else None
        return Row(
            task,
            read_schedule(task.crontab).describe(language),
            self.store.reports.recent_statuses(task.id, OUTCOMES_IN_STRIP),
            self.budgets.tokens_today(task.id),
            _name_in(language, script) if script else None,
            is_off,
            self.store.reports.open_status(task.id),
            waits_for=_waits_for(task, waiting) if waiting else None,
            retry_at=waiting.not_before if waiting else None,
            failing=trouble_at(record) is not None and not is_off,
            limit_spent=limit.text if limit else None,
            limit_reason=limit,
            trend=trend_of(task, self.store, self.clock),
        )


def _waits_for(task: Task, waiting: Waiting) -> Lack | StageName | Literal["time"]:
    return "time" if waiting.not_before else waiting.lacks or stages_left(task, waiting)[0]


def _abridged(task: Task) -> Task:
    """Texts are cut, and lists and objects are left out."""
    short: dict[str, str | None] = {}
    for name, value in msgspec.structs.asdict(task).items():
        if isinstance(value, str):
            short[name] = clip(value, _ABRIDGED_CHARACTERS)
        elif isinstance(value, list | dict | msgspec.Struct):
            short[name] = None
    return msgspec.structs.replace(task, **short)


def _name_in(language: str, script: Script) -> str:
    return script.names.get(language.lower()) or script.names.get(language[:2]) or script.name
