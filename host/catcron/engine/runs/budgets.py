"""What tasks have spent today, and the limits on it."""

from catcron.protocol.tasks import Task, Usage
from catcron.store.settings import SettingsFile
from catcron.store.usage import Chatter, UsageTable
from catcron.tasks.clock import Clock


class Budgets:
    def __init__(self, usage: UsageTable, clock: Clock, settings: SettingsFile) -> None:
        self._usage = usage
        self._clock = clock
        self._settings = settings

    @property
    def daily_token_limit(self) -> int:
        return self._settings.current().daily_token_limit

    def tokens_today(self, task_id: str | None = None) -> int:
        return self._usage.total(self._clock.today(), task_id)

    @property
    def daily_cost_limit(self) -> float | None:
        return self._settings.current().daily_cost_limit

    def cost_today(self) -> float:
        """Of the tokens whose price is known."""
        return self._usage.known_cost(self._clock.today())

    def spend(self, task: Task | Chatter, usage: Usage) -> None:
        if any(usage.counts) or usage.cost:
            self._usage.add(self._clock.today(), task, usage)

    def refusal(self, task: Task | Chatter) -> str | None:
        if isinstance(task, Chatter):
            return self._refusal_to_chat(task)
        limit = task.daily_token_limit or self._settings.current().task_daily_token_limit
        if self.tokens_today(task.id) >= limit:
            return f"the task has reached its limit of {limit:,} tokens a day (dailyTokenLimit)"
        return self.shared_refusal()

    def shared_refusal(self) -> str | None:
        """The limit on all tasks together that has been reached, if one has."""
        if self.tokens_today() >= self.daily_token_limit:
            return (
                f"all tasks together have reached the limit of {self.daily_token_limit:,} "
                "tokens a day (daily_token_limit in the settings)"
            )
        if (dollars := self.daily_cost_limit) is not None and self.cost_today() >= dollars:
            return (
                f"all tasks together have reached the limit of ${dollars:g} a day "
                "(daily_cost_limit in the settings)"
            )
        return None

    def _refusal_to_chat(self, chatter: Chatter) -> str | None:
        if self.tokens_today(chatter.id) >= (
            limit := self._settings.current().task_daily_token_limit
        ):
            return (
                f"the script's conversations have reached the limit of {limit:,} tokens a day "
                "(task_daily_token_limit in the settings)"
            )
        return self.shared_refusal()
