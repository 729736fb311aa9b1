"""Checking what a model wrote against a JSON Schema from outside."""

import itertools
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import jsonschema
import msgspec
import referencing
from jsonschema.validators import validator_for
from referencing.exceptions import Unresolvable

from catcron.agent.toolsets.endings import ANSWER_TOOL
from catcron.agent.toolsets.outside import spec_of
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.messages import ToolSpec
from catcron.protocol.reasons import Reason, Why

FAULTS_TOLD = 5
_NUMBER = re.compile(r"\d(?:[\d.,]*\d)?")
_NOT_SAID = re.compile(r"https?://\S+|</?untrusted[^>]*>")
_FENCED = re.compile(r"```(?:json)?\s*(\{.*?\})\s*```", re.DOTALL | re.IGNORECASE)


class Schema:
    def __init__(self, schema: dict[str, Any], name: str) -> None:
        """`name` starts the message of a mistake in the schema itself."""
        self._name = name
        is_named = isinstance(schema.get("$schema"), str)
        newest = jsonschema.Draft202012Validator
        kind = validator_for(schema, newest) if is_named else newest
        try:
            kind.check_schema(schema)
        except jsonschema.SchemaError as error:
            raise self._unusable(f"{error.json_path}: {clip(error.message, 300)}") from None
        # With no registry given, a `$ref` would be fetched from the web.
        self._validator = kind(schema, registry=referencing.Registry())

    def misfit(self, value: Any) -> str:
        """What is wrong with the value. Empty if it fits."""
        try:
            faults = list(itertools.islice(self._validator.iter_errors(value), FAULTS_TOLD))
        except Unresolvable as error:
            raise self._unusable(f"the $ref “{clip(error.ref)}” is not inside the schema") from None
        except RecursionError:
            raise self._unusable("a $ref leads back to itself without end") from None
        return "; ".join(f"{fault.json_path}: {clip(fault.message, 200)}" for fault in faults)

    def check_arguments(self, arguments: dict[str, Any]) -> None:
        if misfit := self.misfit(arguments):
            raise Why.notRun.error(misfit)

    def _unusable(self, problem: str) -> CatcronError:
        return CatcronError("invalidParams", f"{self._name}: {problem}")


class OutputSchema:
    """Holds an answer to the task's `outputSchema`."""

    def __init__(self, schema: dict[str, Any]) -> None:
        self.whole = schema
        self._checker = Schema(schema, "outputSchema")

    def instructions(self) -> str:
        return (
            "A program reads your last message, so it must be one JSON object and nothing else, "
            f"fitting this JSON Schema:\n{json.dumps(self.whole, ensure_ascii=False)}"
        )

    def as_tool(self) -> ToolSpec:
        return spec_of(ANSWER_TOOL, "Give the answer.", self.whole)

    def refuse_inventions(self, answer: str, grounds: str) -> None:
        """A model that is forced to write a number writes one, also where it has found none."""
        numbers = [*_numbers_in(self.data_in(answer))]
        found = _NUMBER.findall(_NOT_SAID.sub("", grounds))
        seen = {it for written in found for it in _readings(written)}
        if numbers and seen.isdisjoint(map(abs, numbers)):
            raise Why.answerInvented.error(answer)

    def objection(self, answer: str) -> Reason | None:
        """What is wrong with the answer, if anything, in words that follow "because"."""
        try:
            data = self.data_in(answer)
        except (msgspec.DecodeError, RecursionError) as error:
            return Why.answerNotJson(error)
        misfit = self._checker.misfit(data)
        return Why.answerMisfit(misfit) if misfit else None

    @staticmethod
    def data_in(answer: str) -> dict[str, Any]:
        """Models put JSON in a code block, however they are asked. Two would be a guess."""
        blocks = [] if answer.startswith("{") else _FENCED.findall(answer)
        return msgspec.json.decode(blocks[0] if len(blocks) == 1 else answer, type=dict[str, Any])


def _numbers_in(value: Any) -> Iterator[float]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _numbers_in(inner)
    elif type(value) in (int, float):
        yield value


def _readings(written: str) -> Iterator[float]:
    """`1,299` may be thousands, a fraction, or two numbers."""
    for spelled in (
        written.replace(",", ""),
        written.replace(".", "").replace(",", "."),
        *re.split("[.,]", written),
    ):
        with suppress(ValueError):
            yield float(spelled)
