"""Holding an answer to the task's `outputSchema`."""

import json
import re
from typing import Any

import msgspec

from catcron.agent.schemas import Schema

_FENCED = re.compile(r"```(?:json)?\s*(\{.*?\})\s*```", re.DOTALL | re.IGNORECASE)


class OutputSchema:
    def __init__(self, schema: dict[str, Any]) -> None:
        self._schema = schema
        self._checker = Schema(schema, "outputSchema")

    def instructions(self) -> str:
        return (
            "A program reads your last message, so it must be one JSON object and nothing else, "
            f"fitting this JSON Schema:\n{json.dumps(self._schema, ensure_ascii=False)}"
        )

    def objection(self, answer: str) -> str | None:
        """What is wrong with the answer, if anything, in words that follow "because"."""
        try:
            data = self.data_in(answer)
        except (msgspec.DecodeError, RecursionError) as error:
            return f"the answer is not one JSON object, as outputSchema asks ({error})"
        misfit = self._checker.misfit(data)
        return f"the answer does not fit outputSchema: {misfit}" if misfit else None

    @staticmethod
    def data_in(answer: str) -> dict[str, Any]:
        """Models put JSON in a code block, however they are asked. Two would be a guess."""
        blocks = [] if answer.startswith("{") else _FENCED.findall(answer)
        return msgspec.json.decode(blocks[0] if len(blocks) == 1 else answer, type=dict[str, Any])
