"""Tokens by day and task. Rows outlive their task, so removing it does not refill the budget."""

from datetime import date, timedelta
from typing import NamedTuple

import msgspec

from catcron.protocol.structs import Data
from catcron.protocol.tasks import COST_DIGITS, Task, Usage
from catcron.store.database import Table, as_json

DAYS_KEPT = 400


class ChatAccount(NamedTuple):
    """A script's conversations, which are counted together as one task is."""

    id: str
    name: str


class DayUsage(Data):
    day: str
    task_id: str
    name: str
    total: int
    usage: Usage
    # In US dollars, of the tokens whose price is known. `usage.cost` is there only if all are.
    known_cost: float


class UsageTable(Table):
    def add(self, day: date, task: Task | ChatAccount, usage: Usage) -> None:
        cost = usage.cost or 0.0
        for row in self.since(day, task.id, until=day):
            usage, cost = row.usage + usage, round(row.known_cost + cost, COST_DIGITS)
        if usage.total or cost:
            self._db.put("usage", str(day), task.id, task.name, usage.total, as_json(usage), cost)
        else:  # An estimate was given back, for a request that was refused.
            self._db.run("DELETE FROM usage WHERE day = ? AND task_id = ?", str(day), task.id)
        self._db.run("DELETE FROM usage WHERE day < ?", str(day - timedelta(days=DAYS_KEPT)))

    def total(self, day: date, task_id: str | None = None) -> int:
        if task_id is None:
            return int(self._db.value("SELECT total(total) FROM usage WHERE day = ?", str(day)))
        query = "SELECT total(total) FROM usage WHERE day = ? AND task_id = ?"
        return int(self._db.value(query, str(day), task_id))

    def known_cost(self, first: date, last: date) -> float:
        query = "SELECT total(cost) FROM usage WHERE day BETWEEN ? AND ?"
        cost: float = self._db.value(query, str(first), str(last))
        return round(cost, COST_DIGITS)

    def since(self, first: date, task_id: str | None, until: date = date.max) -> list[DayUsage]:
        query = "SELECT day, task_id, name, total, usage, cost FROM usage WHERE day BETWEEN ? AND ?"
        query += " AND (?3 IS NULL OR task_id = ?3) ORDER BY day, total DESC"
        rows = self._db.run(query, str(first), str(until), task_id)
        return [
            DayUsage(day, task, name, total, msgspec.json.decode(usage, type=Usage), cost)
            for day, task, name, total, usage, cost in rows
        ]
