"""The settings file's keys and their defaults."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from catcron.protocol.channels import MAX_CHANNELS, Channel, ChannelName
from catcron.protocol.structs import Data
from catcron.protocol.tasks import Count, Label

# Unattended work pays for every run, so the default is the newest mid-priced model.
DEFAULT_MODEL = "claude-sonnet-5-6"

Address = Annotated[str, Meta(pattern=r"^https?://[^\s/?#@]+[^\s?#]*$", max_length=2000)]
ModelId = Annotated[str, Meta(pattern=r"^[\w.-]+$", max_length=100)]


class Model(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    name: Label
    base_url: Address | None = None
    searxng_url: Address | None = None
    max_tokens: Count = 16_000


class Settings(msgspec.Struct, forbid_unknown_fields=True):
    daily_token_limit: Count = 2_000_000
    task_daily_token_limit: Count = 500_000
    max_parallel_runs: Annotated[int, Meta(ge=1, le=32)] = 3
    web_search_max_uses: Annotated[int, Meta(ge=1, le=100)] = 5
    workspace_quota_mb: Annotated[int, Meta(ge=1, le=100_000)] = 100
    allow_private_hosts: list[str] = []
    default_model: str = DEFAULT_MODEL
    models: dict[ModelId, Model] = {}
    channels: Annotated[dict[ChannelName, Channel], Meta(max_length=MAX_CHANNELS)] = {}

    def __post_init__(self) -> None:
        if not self.knows_model(self.default_model):
            raise ValueError(f"default_model: there is no [models.{self.default_model}] table")

    @property
    def failure_channels(self) -> list[str]:
        return [name for name, channel in self.channels.items() if channel.failures]

    def knows_model(self, model_id: str) -> bool:
        return model_id in self.models or model_id.startswith("claude-")


class KeyPlace(Data):
    # The only address that the key will be sent to.
    address: str


class KeyStatus(Data):
    source: Literal["keyring", "environment", "none"]
    model: str
    address: str
    needs_key: bool
    error: str | None = None
