"""The tools' schemas, from the protocol's own types. They go with every request, so are short."""

import json
from typing import Any

import msgspec

from catcron.protocol.options import json_schema
from catcron.protocol.tasks import Options

Json = dict[str, Any]

# Only the user or a script can give these.
_NOT_OFFERED = ("tools", "shared", "clues")
_CHECKED_ANYWAY = ("title", "maxLength", "minLength", "maxItems", "additionalProperties")


def of(struct: type[msgspec.Struct]) -> Json:
    whole = json_schema(struct)
    known = {name: _short(schema) for name, schema in whole.pop("$defs").items()}
    schema, used = _short(whole), dict[str, Json]()
    while missing := [it for it in known.keys() - used if f'/{it}"' in json.dumps([schema, used])]:
        used |= {name: known[name] for name in sorted(missing)}
    return schema | ({"$defs": used} if used else {})


def _short(schema: Json) -> Json:
    short = {key: it for key, it in schema.items() if key not in _CHECKED_ANYWAY and it is not None}
    short.pop("discriminator", None)
    if "properties" in short:
        offered = (name for name in schema["properties"] if name not in _NOT_OFFERED)
        short["properties"] = {name: _short(schema["properties"][name]) for name in offered}
    if "items" in short:
        short["items"] = _short(short["items"])
    ways = [_short(it) for it in short.pop("anyOf", []) if it != {"type": "null"}]
    if any(it.get("type") == "number" for it in ways):
        ways = [it for it in ways if it.get("type") != "integer"]
    return short | (ways[0] if len(ways) == 1 else {"anyOf": ways} if ways else {})


NONE: Json = {"type": "object", "properties": {}}
NEW_TASK = of(Options)
_CHANGES = (
    f"Options as for create_task: {', '.join(NEW_TASK['properties'])}. null restores a default."
)
TASK_CHANGES: Json = {
    "type": "object",
    "properties": {
        "id": {"type": "string"},
        "changes": {"type": "object", "description": _CHANGES},
    },
    "required": ["id", "changes"],
}
