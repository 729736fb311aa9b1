"""Writes the TypeScript declarations of the protocol, and the commands' tables, from the host.

python -m tests.support.declarations
"""

import collections.abc
import datetime
import inspect
import json
import re
import textwrap
import types
import typing

import msgspec

from catcron.engine.methods import METHODS
from catcron.protocol import browser, conversations, tasks
from catcron.protocol.browser import actions, tabs
from catcron.protocol.status import Hello
from catcron.protocol.structs import Request
from catcron.rpc.answers import LongList
from tests.support import command_tables
from tests.support.host import ROOT

COMMAND = "python -m tests.support.declarations"
SHIM_FILE = ROOT / "extension-shim" / "protocol.d.ts"
SCRIPT_FILE = ROOT / "docs" / "catcron.d.ts"
SEEN_BY_SCRIPTS = (
    tasks.Task,
    tasks.Run,
    tasks.Trigger,
    conversations.OfferedModel,
    tabs.Tab,
    tabs.PageHtml,
    tabs.Sighting,
    actions.ActionResult,
    actions.ScrollPosition,
    actions.Screenshot,
)
_GENERATED_PART = re.compile(r"(?<=  // #region generated\n).*?(?=  // #endregion)", re.DOTALL)
_PLAIN = {
    **dict.fromkeys([int, float], "number"),
    **dict.fromkeys([str, bytes, datetime.date], "string"),
    **dict.fromkeys([None, type(None)], "null"),
    **dict.fromkeys([typing.Any, msgspec.Raw], "any"),
    bool: "boolean",
    object: "unknown",
}


class Declarations:
    """Spells types, and collects an interface for each struct that they mention."""

    def __init__(self):
        self._structs = {}
        self._interfaces = []

    def text(self):
        return textwrap.indent("\n".join(self._interfaces), "  ")

    def spell(self, kind):
        return " | ".join(dict.fromkeys(self._choices(kind)))

    def params(self, kind):
        """In place and unnamed. A caller may leave out whatever has a default."""
        if not _is_struct(kind):
            return self.spell(kind)
        members = [
            f"{field.encode_name}{'' if field.required else '?'}: {self.spell(field.type)}"
            for field in msgspec.structs.fields(kind)
        ]
        return f"{{ {'; '.join(members)} }}" if members else "Record<string, never>"

    def _choices(self, kind):
        origin, arguments = typing.get_origin(kind), typing.get_args(kind)
        if origin in (typing.Union, types.UnionType):
            known = [each for each in arguments if each not in (msgspec.Raw, msgspec.UnsetType)]
            known = known if set(known) - {type(None)} else [msgspec.Raw]
            return [choice for each in known for choice in self._choices(each)]
        if origin is typing.Annotated:
            return self._choices(arguments[0])
        if origin in (collections.abc.Coroutine, collections.abc.Generator):
            return self._choices(arguments[-1])
        if origin is typing.Literal:
            return map(json.dumps, arguments)
        if origin in (list, LongList):
            item = self.spell(arguments[0])
            return [f"({item})[]" if " | " in item else f"{item}[]"]
        if origin is dict:
            return [f"Record<string, {self.spell(arguments[1])}>"]
        if origin is tuple:
            return [f"[{', '.join(map(self.spell, arguments))}]"]
        return [self._declare(kind) if _is_struct(kind) else _PLAIN[kind]]

    def _declare(self, struct):
        name = struct.__name__
        if name in self._structs:
            assert self._structs[name] is struct, f"two structs are named {name}"
            return name
        self._structs[name] = struct
        base, config = struct.__bases__[0], struct.__struct_config__
        inherited = base.__struct_fields__ if base is not msgspec.Struct else ()
        lines = [f"interface {name} {f'extends {self._declare(base)} ' if inherited else ''}{{"]
        if config.tag is not None and not struct.__subclasses__():
            lines.append(f"  {config.tag_field}: {json.dumps(config.tag)};")
        comments = _comments(struct)
        for field in msgspec.structs.fields(struct):
            if field.name not in inherited:
                lines += [f"  /** {comments[field.name]} */"] if field.name in comments else []
                lines.append(f"  {self._member(field, config.omit_defaults)};")
        self._interfaces.append("\n".join([*lines, "}", ""]))
        return name

    def _member(self, field, omit_defaults):
        spelled = self.spell(field.type)
        if field.required or not (omit_defaults or field.default is msgspec.UNSET):
            return f"{field.encode_name}: {spelled}"
        return f"{field.encode_name}?: {spelled.removesuffix(' | null')}"


def _is_struct(kind):
    return inspect.isclass(kind) and issubclass(kind, msgspec.Struct)


def _comments(struct):
    found = re.findall(r"((?:^    # .*\n)+)    (\w+):", inspect.getsource(struct), re.MULTILINE)
    comments = {name: " ".join(text.replace("    # ", "").split()) for text, name in found}
    for field in msgspec.structs.fields(struct):
        for meta in getattr(field.type, "__metadata__", ()):
            if meta.description:
                comments[field.name] = meta.description
    return comments


def answer_type(method):
    return typing.get_type_hints(method.handler)["return"]


def browser_requests():
    kinds = Request.__subclasses__()
    return [kind for kind in kinds if kind.__module__.startswith(browser.__name__)]


def for_shim():
    known = Declarations()
    methods = {
        name: (known.params(method.params_type), known.spell(answer_type(method)))
        for name, method in METHODS.items()
    }
    methods["hello"] = "Record<string, never>", known.spell(Hello)
    requests = {
        kind.wire_name: (known.spell(kind), known.spell(kind.answer_type()))
        for kind in sorted(browser_requests(), key=lambda kind: kind.wire_name)
    }
    tables = "\n".join(_table(*pair) for pair in [("Methods", methods), ("Requests", requests)])
    heading = f"// Generated from the host's types by `{COMMAND}`. Do not edit."
    return f"{heading}\n\ndeclare namespace Host {{\n{known.text()}\n{tables}}}\n"


def for_scripts():
    known = Declarations()
    for struct in SEEN_BY_SCRIPTS:
        known.spell(struct)
    return _GENERATED_PART.sub(lambda _: known.text(), SCRIPT_FILE.read_text("utf-8"))


def _table(name, rows):
    lines = [f'    "{key}": {{ params: {a}; result: {b} }};\n' for key, (a, b) in rows.items()]
    return f"  interface {name} {{\n{''.join(lines)}  }}\n"


if __name__ == "__main__":
    SHIM_FILE.write_text(for_shim(), "utf-8")
    SCRIPT_FILE.write_text(for_scripts(), "utf-8")
    command_tables.FILE.write_text(command_tables.page(), "utf-8")
