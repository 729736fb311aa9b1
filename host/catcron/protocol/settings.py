"""The settings file's keys and their defaults."""

from typing import Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta

from catcron.protocol.channels import MAX_CHANNELS, Channel, ChannelName
from catcron.protocol.mcp import MAX_SERVERS, McpServer, ServerName
from catcron.protocol.models import Dollars, Model, Search, check_model_id
from catcron.protocol.steps import Name, StepSecret
from catcron.protocol.tasks import Count

# Unattended work pays for every run, so the default is the newest mid-priced model.
DEFAULT_MODEL = "claude-sonnet-5-6"

# As `default_model`: tasks that name no model fail, and go to no server unasked.
NO_DEFAULT = ""

CostLimit = Dollars | Literal["none"]


class CostLimits(NamedTuple):
    """In US dollars. None where the limit is lifted."""

    daily: float | None
    monthly: float | None


class Settings(msgspec.Struct, forbid_unknown_fields=True):
    daily_token_limit: Count = 2_000_000
    task_daily_token_limit: Count = 500_000
    check_updates: bool = True
    max_parallel_runs: Annotated[int, Meta(ge=1, le=32)] = 3
    overdue_seconds: Annotated[int, Meta(ge=1, le=10**9)] = 3600
    web_search_max_uses: Annotated[int, Meta(ge=1, le=100)] = 5
    workspace_quota_mb: Annotated[int, Meta(ge=1, le=100_000)] = 100
    allow_private_hosts: list[str] = []
    default_model: str = DEFAULT_MODEL
    models: dict[str, Model] = {}
    search: Search | None = None
    daily_cost_limit: CostLimit = 5.0
    monthly_cost_limit: CostLimit = 50.0
    channels: Annotated[dict[ChannelName, Channel], Meta(max_length=MAX_CHANNELS)] = {}
    mcp: Annotated[dict[ServerName, McpServer], Meta(max_length=MAX_SERVERS)] = {}
    secrets: Annotated[dict[Name, StepSecret], Meta(max_length=1000)] = {}

    def __post_init__(self) -> None:
        for model_id in self.models:
            check_model_id(model_id)
        if self.default_model != NO_DEFAULT and not self.knows_model(self.default_model):
            raise ValueError(f"default_model: there is no [models.{self.default_model}] table")

    @property
    def cost_limits(self) -> CostLimits:
        limits = self.daily_cost_limit, self.monthly_cost_limit
        return CostLimits(*(None if limit == "none" else limit for limit in limits))

    @property
    def failure_channels(self) -> list[str]:
        return [name for name, channel in self.channels.items() if channel.failures]

    def model(self, model_id: str) -> Model:
        """An id with no table is the name of one of Anthropic's models."""
        return self.models.get(model_id) or Model(model_id)

    def knows_model(self, model_id: str) -> bool:
        return model_id in self.models or model_id.startswith("claude-")
