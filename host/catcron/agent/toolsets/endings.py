"""The tools with which a model ends a run in place of an answer."""

from collections.abc import Sequence
from typing import Any

from catcron.protocol.messages import Content, Text, ToolSpec

# Offered only to hold an answer to its schema.
ANSWER_TOOL = "give_answer"
REPORT_FAILURE = ToolSpec(
    "report_failure",
    "End the run as failed. Call this only when the task cannot be done.",
    {
        "type": "object",
        "properties": {"reason": {"type": "string", "description": "What went wrong."}},
        "required": ["reason"],
    },
    kind="ending",
)
NOTHING_TO_REPORT = ToolSpec(
    "nothing_to_report",
    "End the run without disturbing the user. Call this in place of an answer, once you have "
    "checked and found nothing new or worth telling. If you could not check, call report_failure.",
    {"type": "object", "properties": {}},
    kind="ending",
)


class EndingTools:
    def __init__(self, may_be_quiet: bool) -> None:
        self._specs = [NOTHING_TO_REPORT, REPORT_FAILURE] if may_be_quiet else [REPORT_FAILURE]

    def list(self) -> Sequence[ToolSpec]:
        return self._specs

    def call(self, name: str, arguments: dict[str, Any]) -> Sequence[Content]:
        return [Text("The run has ended.")]
