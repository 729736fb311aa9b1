"""The tool with which a model ends a run that has nothing to say."""

from collections.abc import Sequence
from typing import Any

from catcron.protocol.messages import Content, Text, ToolSpec

NOTHING_TO_REPORT = "nothing_to_report"


class NoNews:
    def list(self) -> Sequence[ToolSpec]:
        description = (
            "End the run without disturbing the user. Call this in place of an answer, once you "
            "have checked and found nothing new or worth telling. If you could not check, say so "
            "in an answer instead."
        )
        return [ToolSpec(NOTHING_TO_REPORT, description, {"type": "object", "properties": {}})]

    def call(self, name: str, arguments: dict[str, Any]) -> Sequence[Content]:
        return [Text("The run has ended.")]
