"""The tools of the MCP servers that a task names."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from catcron.agent.toolsets.built_in.tool import ToolContext
from catcron.agent.toolsets.outside import fenced, seconds_for_call, spec_of
from catcron.mcp_client.connection import Connection
from catcron.mcp_client.offers import by_offered_name, chosen_tools
from catcron.protocol.messages import Content, ToolSpec


class McpToolset:
    def __init__(self, context: ToolContext, stack: ExitStack) -> None:
        """A server that will not start fails the run: an answer without it would mislead."""
        self._progress = context.progress
        self._deadline = deadline = context.web.deadline
        self._connections: dict[str, Connection] = {}
        offers = []
        for name in context.job.mcp:
            server = context.job.settings.mcp[name]
            self._connections[name] = Connection(name, server, stack, seconds_for_call(deadline))
            offers += chosen_tools(name, server, self._connections[name].tools)
        self._offers = by_offered_name(offers)

    def list(self) -> Sequence[ToolSpec]:
        return [
            spec_of(name, offer.tool.description, offer.tool.parameters)
            for name, offer in self._offers.items()
        ]

    def call(self, name: str, arguments: dict[str, Any]) -> Sequence[Content]:
        server, tool = self._offers[name]
        connection = self._connections[server]
        if tool.name not in connection.repeatable:
            self._progress.will_act()
        return fenced(
            name, lambda: connection.call(tool.name, arguments, seconds_for_call(self._deadline))
        )
