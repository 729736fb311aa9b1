"""A script's own functions. The engine carries each call to the page that serves it."""

from collections.abc import Sequence
from typing import Any

from catcron.agent.schemas import Schema
from catcron.agent.toolsets.built_in.tool import ToolContext
from catcron.agent.toolsets.outside import fenced, seconds_for_call, spec_of
from catcron.protocol.messages import Content, Text, ToolSpec
from catcron.protocol.tools import UseOwnTool


class OwnToolset:
    def __init__(self, context: ToolContext) -> None:
        self._engine, self._deadline = context.web.engine, context.web.deadline
        tools = context.job.tools
        self._specs = [spec_of(tool.name, tool.description, tool.parameters) for tool in tools]
        self._schemas = {
            tool.name: Schema(tool.parameters, f"the parameters of the tool {tool.name}")
            for tool in tools
        }

    def list(self) -> Sequence[ToolSpec]:
        return self._specs

    def call(self, name: str, arguments: dict[str, Any]) -> Sequence[Content]:
        self._schemas[name].check_arguments(arguments)
        use = UseOwnTool(name, arguments, seconds_for_call(self._deadline))
        return fenced(name, lambda: [Text(self._engine.ask(use))])
