"""Checking what a model wrote against a JSON Schema from outside."""

import itertools
from typing import Any

import jsonschema
import referencing
from jsonschema.validators import validator_for
from referencing.exceptions import Unresolvable

from catcron.protocol.errors import CatcronError, clip

FAULTS_TOLD = 5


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

    def _unusable(self, problem: str) -> CatcronError:
        return CatcronError("invalidParams", f"{self._name}: {problem}")
