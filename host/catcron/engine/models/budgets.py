"""What tasks have spent, and the limits on it."""

from catcron.protocol.reasons import Reason, Why
from catcron.protocol.settings import CostLimits
from catcron.protocol.tasks import Task, Usage
from catcron.store.settings import SettingsFile
from catcron.store.usage import ChatAccount, UsageTable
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
    def cost_limits(self) -> CostLimits:
        return self._settings.current().cost_limits

    def cost_today(self) -> float:
        """Tokens with no known price are left out."""
        today = self._clock.today()
        return self._usage.known_cost(today, today)

    def cost_this_month(self) -> float:
        today = self._clock.today()
        return self._usage.known_cost(today.replace(day=1), today)

    def spend(self, task: Task | ChatAccount, usage: Usage) -> None:
        if any(usage.counts) or usage.cost:
            self._usage.add(self._clock.today(), task, usage)

    def refusal(self, task: Task | ChatAccount, streaming: Usage | None = None) -> Reason | None:
        """The limit that has been reached, leaving aside a reply that is `streaming`.

        So a reply is finished unless others have used up a limit meanwhile, and however many
        stream at once, together they pass a limit by one request at most.
        """
        tokens = self.tokens_today(task.id) - (streaming.total if streaming else 0)
        limit = self._settings.current().task_daily_token_limit
        if isinstance(task, Task):
            if tokens >= (limit := task.daily_token_limit or limit):
                return Why.taskTokenLimit(limit)
        elif tokens >= limit:
            return Why.chatTokenLimit(limit)
        return self.shared_refusal(streaming)

    def shared_refusal(self, streaming: Usage | None = None) -> Reason | None:
        """The limit on all tasks together that has been reached, if one has."""
        aside = streaming or Usage()
        daily, monthly = self.cost_limits
        if monthly is not None and self.cost_this_month() - (aside.cost or 0) >= monthly:
            return Why.monthlyCostLimit(monthly)
        if self.tokens_today() - aside.total >= self.daily_token_limit:
            return Why.dailyTokenLimit(self.daily_token_limit)
        if daily is not None and self.cost_today() - (aside.cost or 0) >= daily:
            return Why.dailyCostLimit(daily)
        return None
