"""catcron's own tools. To add one, add a file here with a subclass of `tool.Tool`."""

import functools
import importlib
import inspect
import pkgutil
from collections.abc import Sequence
from typing import Any

import msgspec

from catcron.agent.toolsets.built_in.tool import Tool, ToolContext
from catcron.protocol.messages import Content, Text, ToolSpec
from catcron.protocol.structs import convert


class BuiltInTools:
    def __init__(self, context: ToolContext) -> None:
        self._context = context
        self._tools = {tool.name: tool for tool in every_tool() if tool.is_offered(context)}

    def list(self) -> Sequence[ToolSpec]:
        return [_describe(self._tools[name]) for name in sorted(self._tools)]

    def call(self, name: str, arguments: dict[str, Any]) -> Sequence[Content]:
        return [Text(convert(arguments, self._tools[name]).run(self._context))]


@functools.cache
def every_tool() -> list[type[Tool]]:
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        importlib.import_module(module.name)
    return Tool.__subclasses__()


@functools.cache
def _describe(tool: type[Tool]) -> ToolSpec:
    schema = msgspec.json.schema(tool)["$defs"][tool.__name__]
    del schema["title"], schema["description"]
    description = inspect.getdoc(tool) or ""
    return ToolSpec(tool.name, description, schema, "outside" if tool.reaches_outside else "local")
