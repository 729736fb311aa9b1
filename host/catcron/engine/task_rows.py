"""A task as a row of a table, with all that is shown beside it."""

from catcron.engine.runs.budgets import Budgets
from catcron.protocol.scripts import Script
from catcron.protocol.structs import Data
from catcron.protocol.tasks import Status, Task
from catcron.scripts.registry import Registry
from catcron.store.reports import Reports
from catcron.tasks.schedules import read_schedule

OUTCOMES_IN_STRIP = 12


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


class TaskRows:
    def __init__(self, reports: Reports, budgets: Budgets, registry: Registry) -> None:
        self._reports = reports
        self._budgets = budgets
        self._registry = registry

    def row(self, task: Task, language: str) -> Row:
        script = self._registry.find(task.script_id)
        return Row(
            task,
            read_schedule(task.crontab).describe(language),
            self._reports.recent_statuses(task.id, OUTCOMES_IN_STRIP),
            self._budgets.tokens_today(task.id),
            _name_in(language, script) if script else None,
            script is not None and not script.enabled,
            self._reports.open_status(task.id),
        )


def _name_in(language: str, script: Script) -> str:
    return script.names.get(language.lower()) or script.names.get(language[:2]) or script.name
