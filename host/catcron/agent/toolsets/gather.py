"""The toolsets of one turn. Each costly library is imported only by a turn that needs it."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from catcron.agent.toolsets import Toolset
from catcron.agent.toolsets.built_in import BuiltInTools
from catcron.agent.toolsets.built_in.tool import ToolContext
from catcron.agent.toolsets.skill_scripts import SkillToolset
from catcron.protocol.tools import OwnTool
from catcron.retry import Deadline
from catcron.rpc.client import Client


@contextmanager
def toolsets_for(
    context: ToolContext,
    engine: Client,
    deadline: Deadline,
    own: Sequence[OwnTool] = (),
    mcp: Sequence[str] = (),
) -> Iterator[list[Toolset]]:
    """A script's own come first, so that a new built-in tool cannot take one's name."""
    toolsets = [*own_toolsets(own, engine, deadline), BuiltInTools(context)]
    with ExitStack() as stack:
        if mcp:
            from catcron.agent.toolsets.mcp import McpToolset

            servers = {name: context.settings.mcp[name] for name in mcp}
            toolsets.append(McpToolset(servers, stack, engine, deadline))
        yield [*toolsets, SkillToolset(context, engine, deadline)]


def own_toolsets(own: Sequence[OwnTool], engine: Client, deadline: Deadline) -> list[Toolset]:
    if not own:
        return []
    from catcron.agent.toolsets.own import OwnToolset

    return [OwnToolset(own, engine, deadline)]
