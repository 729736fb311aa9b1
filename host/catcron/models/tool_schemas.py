"""A tool's schema for a server that takes less than all of JSON Schema.

Only the model is told less. Its arguments are still checked against the whole schema.
"""

import re
from typing import Any

DEEPEST = 8
MOST_NODES = 2000
# What Gemini documents for a function's parameters, and all servers take.
_KEPT = ("description", "minimum", "maximum", "minItems", "maxItems")
_CLAUDES_KEY = re.compile(r"[a-zA-Z0-9_.-]{1,64}")

Json = dict[str, Any]


def plain_schema(root: Json) -> Json:
    """With references written out, one type for each value, and only the commonest keywords."""
    budget = iter(range(MOST_NODES))

    def plain(given: object, depth: int) -> Json:
        schema = _resolved(given, root)
        kinds = [it for it in _as_list(schema.get("type")) if it != "null"]
        choices = _as_list(schema.get("const", schema.get("enum")))
        has_texts = bool(choices) and all(isinstance(it, str) for it in choices)
        kind = kinds[0] if kinds else _kind_of(schema, choices)
        result: Json = {"type": kind, **{key: schema[key] for key in _KEPT if key in schema}}
        result |= {"enum": choices} if has_texts else {}
        goes_on = depth < DEEPEST and next(budget, None) is not None
        if kind == "array":
            result["items"] = (
                plain(schema.get("items"), depth + 1) if goes_on else {"type": "string"}
            )
        if kind == "object" and goes_on and isinstance(inner := schema.get("properties"), dict):
            result["properties"] = {key: plain(it, depth + 1) for key, it in inner.items()}
            if required := [key for key in _as_list(schema.get("required")) if key in inner]:
                result["required"] = required
        return result

    return plain(root, 0)


def claudes_keys(schema: Json) -> dict[str, str]:
    """A name that Claude takes, for each argument whose own would have the request refused."""
    names = list(schema.get("properties") or {})
    return {
        name: f"{re.sub('[^a-zA-Z0-9_.-]', '', name)[:50]}_arg{number}"
        for number, name in enumerate(names)
        if not _CLAUDES_KEY.fullmatch(name)
    }


def with_keys(schema: Json, renamed: dict[str, str]) -> Json:
    if not renamed:
        return schema
    properties = {
        renamed.get(name, name): {"title": name, **it}
        if name in renamed and isinstance(it, dict)
        else it
        for name, it in schema["properties"].items()
    }
    required = [renamed.get(name, name) for name in _as_list(schema.get("required"))]
    return schema | {"properties": properties, "required": required}


def _resolved(given: object, root: Json) -> Json:
    """Of alternatives, the first that is not null."""
    schema = dict(given) if isinstance(given, dict) else {}
    for _ in range(DEEPEST):
        inner: Any = None
        if isinstance(reference := schema.pop("$ref", None), str):
            inner = root
            for key in reference.split("/")[1:]:
                inner = inner.get(key) if isinstance(inner, dict) else None
        for keyword in ("anyOf", "oneOf", "allOf"):
            alternatives = [
                it for it in _as_list(schema.pop(keyword, None)) if isinstance(it, dict)
            ]
            inner = inner or next((it for it in alternatives if it.get("type") != "null"), None)
        if not isinstance(inner, dict):
            break
        schema = inner | schema
    return schema


def _kind_of(schema: Json, choices: list[Any]) -> str:
    if choices and not isinstance(choices[0], str):
        return "boolean" if isinstance(choices[0], bool) else "number"
    return "object" if "properties" in schema else "array" if "items" in schema else "string"


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
