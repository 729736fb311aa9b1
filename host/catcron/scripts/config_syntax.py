"""Reading the YAML of a `==UserConfig==` block. Only a worker imports this."""

import math
import re
from typing import cast, get_args

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from catcron.protocol.errors import clip
from catcron.protocol.reasons import Why, Words
from catcron.protocol.user_config import (
    ConfigField,
    ConfigValue,
    FieldType,
    ReadConfig,
    Scalar,
    UserConfig,
)
from catcron.rpc.client import Client
from catcron.scripts.header import MAX_CONFIG_CHARACTERS

MAX_FIELDS = 200
MAX_NAME_CHARACTERS = 400
MAX_WARNINGS = 20
_NUMBER = re.compile(
    r"[-+]?(?:\d{1,15}(?P<fraction>\.\d*)?|(?P<bare>\.\d+))(?P<power>[eE][-+]?\d+)?"
)
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_TYPE_SPELLINGS = {"switch": "checkbox", "multi-select": "mult-select", "password": "text"}


class _TooLargeError(Exception):
    pass


def read_config_job(job: ReadConfig, engine: Client) -> UserConfig:
    return read_config(job.text, job.first_line)


def read_config(text: str, first_line: int = 1) -> UserConfig:
    """A mistake costs the field that it is in, or else the whole block, and gives a warning."""
    reader = _Reader(first_line)
    try:
        if len(text) > MAX_CONFIG_CHARACTERS:
            raise _TooLargeError(f"it is over {MAX_CONFIG_CHARACTERS:,} characters, or never ends")
        # Nodes only: PyYAML's own types are YAML 1.1, in which `no` and `12:00` are not text.
        for document in yaml.compose_all(text.replace("\N{NO-BREAK SPACE}", " "), yaml.BaseLoader):
            reader.read_groups(document)
    except yaml.MarkedYAMLError as error:
        line = first_line + (error.problem_mark.line if error.problem_mark else 0)
        return _ignored(f"line {line} is not YAML: {error.problem}")
    except (yaml.YAMLError, _TooLargeError, ValueError, OverflowError) as error:
        return _ignored(str(error))
    except RecursionError:
        return _ignored("it is nested too deeply")
    return UserConfig(list(reader.fields.values()), reader.warnings[:MAX_WARNINGS])


def _ignored(cause: str) -> UserConfig:
    return UserConfig([], [f"==UserConfig== is ignored: {clip(cause, 200)}"])


class _Reader:
    def __init__(self, first_line: int) -> None:
        self.fields: dict[str, ConfigField] = {}
        self.warnings: list[Words] = []
        self._first_line = first_line
        # Aliases let a short text stand for a huge one, so what is read is counted too.
        self._characters_left = 5 * MAX_CONFIG_CHARACTERS

    def read_groups(self, document: Node) -> None:
        for group, members in self._mapping(document, "==UserConfig==").items():
            for name, node in self._mapping(members, group).items():
                try:
                    field = self._field(group, name, node)
                    self.fields[field.key] = field
                except ValueError as cause:
                    self._warn(node, Why.entryIgnored(f"{clip(group)}.{clip(name)}", cause))
                if len(self.fields) > MAX_FIELDS:
                    raise _TooLargeError(f"it has over {MAX_FIELDS} fields")

    def _field(self, group: str, name: str, node: Node) -> ConfigField:
        if not isinstance(node, MappingNode):
            raise ValueError("it needs keys such as title and default")
        if len(group) + len(name) > MAX_NAME_CHARACTERS:
            raise ValueError(f"its name is over {MAX_NAME_CHARACTERS} characters")
        keys = self._mapping(node, name)
        values = self._value(keys.get("values"))
        said_type = self._text(keys.get("type")).lower()
        field = ConfigField(
            group=group,
            name=name,
            title=self._text(keys.get("title")) or name,
            type="text",
            description=self._text(keys.get("description")) or None,
            default=self._value(keys.get("default")),
            min=self._number(keys.get("min")),
            max=self._number(keys.get("max")),
            unit=self._text(keys.get("unit")) or None,
            password=bool(self._value(keys.get("password"))) or said_type == "password",
            values=values if isinstance(values, list) else [],
            bind=self._text(keys.get("bind")) or None,
        )
        spelled = _TYPE_SPELLINGS.get(said_type, said_type)
        is_known = spelled in get_args(FieldType)
        field.type = cast(FieldType, spelled) if is_known else _implied_type(field)
        if said_type and not is_known:
            self._warn(node, f"the type {clip(said_type)} is not supported, and is {field.type}")
        return field

    def _mapping(self, node: Node, name: str) -> dict[str, Node]:
        if not isinstance(node, MappingNode):
            if not isinstance(node, ScalarNode) or node.value:
                self._warn(node, f"{clip(name)} is ignored: it has no `name:` lines under it")
            return {}
        found = {self._text(key): value for key, value in node.value}
        merged = found.pop("<<", None)
        return self._mapping(merged, name) | found if merged else found

    def _text(self, node: Node | None) -> str:
        if node is None:
            return ""
        if not isinstance(node, ScalarNode):
            raise ValueError("a list or a table stands where text should")
        self._characters_left -= len(node.value) + 1
        if self._characters_left < 0:
            raise _TooLargeError("its aliases make it too large")
        # YAML may spell an emoji as two escapes, as JavaScript does.
        return str(node.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _value(self, node: Node | None) -> ConfigValue | None:
        if isinstance(node, SequenceNode):
            return [item for each in node.value if (item := self._scalar(each)) is not None]
        return self._scalar(node)

    def _scalar(self, node: Node | None) -> Scalar | None:
        text = self._text(node)
        if isinstance(node, ScalarNode) and node.style:
            return text
        if number := _NUMBER.fullmatch(text):
            value = float(text) if number.lastgroup else int(text)
            return value if math.isfinite(value) else text
        return _WORDS.get(text.lower(), text)

    def _number(self, node: Node | None) -> int | float | None:
        value = self._scalar(node)
        if isinstance(value, str | bool):
            raise ValueError("min and max must be numbers")
        return value

    def _warn(self, node: Node, problem: Words) -> None:
        self.warnings.append(Why.atLine(self._first_line + node.start_mark.line, problem))


def _implied_type(field: ConfigField) -> FieldType:
    if field.values or field.bind:
        return "mult-select" if isinstance(field.default, list) else "select"
    if isinstance(field.default, bool):
        return "checkbox"
    return "number" if isinstance(field.default, int | float) and not field.password else "text"
