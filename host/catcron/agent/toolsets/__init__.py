"""Where a model's tools come from. The loop treats every toolset alike."""

from collections.abc import Sequence
from typing import Any, Protocol

from catcron.protocol.messages import Content, ToolSpec


class Toolset(Protocol):
    def list(self) -> Sequence[ToolSpec]:
        """Asked before each request. A name that an earlier toolset has taken is left out."""

    def call(self, name: str, arguments: dict[str, Any]) -> Sequence[Content]:
        """A `CatcronError` goes back to the model as an error result."""
