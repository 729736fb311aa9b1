"""A script's own functions. The engine carries each call to the page that serves it."""

from collections.abc import Sequence
from typing import Any

from catcron.agent.schemas import Schema
from catcron.agent.toolsets.outside import fenced, fenced_failure, patience, spec_of
from catcron.protocol.errors import CatcronError
from catcron.protocol.messages import Content, ToolSpec
from catcron.protocol.tools import OwnTool, UseOwnTool
from catcron.retry import Deadline
from catcron.rpc.client import Client


class OwnToolset:
    def __init__(self, tools: Sequence[OwnTool], engine: Client, deadline: Deadline) -> None:
        self._engine = engine
        self._deadline = deadline
        self._specs = [spec_of(tool.name, tool.description, tool.parameters) for tool in tools]
        self._schemas = {
            tool.name: Schema(tool.parameters, f"the parameters of the tool {tool.name}")
            for tool in tools
        }

    def list(self) -> Sequence[ToolSpec]:
        return self._specs

    def call(self, name: str, arguments: dict[str, Any]) -> Sequence[Content]:
        if misfit := self._schemas[name].misfit(arguments):
            raise CatcronError("invalidParams", f"Not run: {misfit}")
        try:
            text = self._engine.ask(UseOwnTool(name, arguments, patience(self._deadline)))
        except CatcronError as error:
            raise fenced_failure(name, error) from None
        return [fenced(name, text)]
