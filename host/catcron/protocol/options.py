"""Declaring a task option. Its flag, its line in `task show` and its JSON Schema follow."""

import functools
from types import UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

import msgspec
from msgspec import Meta


def option(
    meaning: str, metavar: str = "", *, flag: str = "", label: str = "", default: object = None
) -> Meta:
    """`flag` and `label` are for where the field's own name will not do.

    An option with a `default` is stored even when it has that value. Give a new option none, or
    every stored task's fingerprint would change.
    """
    return Meta(
        description=meaning,
        extra_json_schema=None if default is None else {"default": default},
        extra={"metavar": metavar, "flag": flag, "label": label, "default": default},
    )


class Declared(NamedTuple):
    field: msgspec.structs.FieldInfo
    # Its type without constraints. Of a union, the first.
    kind: Any
    meaning: str
    metavar: str
    flag: str
    label: str
    default: object

    @property
    def name(self) -> str:
        return self.field.encode_name

    @property
    def parts(self) -> "list[Declared]":
        """The keys of an option such as `retry`. One that is given as JSON has none."""
        has_keys = isinstance(self.kind, msgspec.StructMeta) and self.metavar != "JSON|FILE"
        return declared(self.kind) if has_keys else []


@functools.cache
def declared(struct: type[msgspec.Struct]) -> list[Declared]:
    return [_declared(field) for field in msgspec.structs.fields(struct)]


def json_schema(struct: type[msgspec.Struct]) -> dict[str, Any]:
    """As a caller gives them: one that has a default may be left out."""
    definitions = msgspec.json.schema_components([struct])[1]
    own = definitions.pop(struct.__name__)
    required = [
        name for name in own.get("required", []) if "default" not in own["properties"][name]
    ]
    return {**own, "required": required, "$defs": definitions}


def _declared(field: msgspec.structs.FieldInfo) -> Declared:
    kind, *_, meta = get_args(field.type)
    while get_origin(kind) in (Annotated, Union, UnionType):
        kind = get_args(kind)[0]
    flag = meta.extra["flag"] or field.name.replace("_", "-")
    label = meta.extra["label"] or flag.replace("-", " ")
    return Declared(field, kind, meta.description, **meta.extra | {"flag": flag, "label": label})
