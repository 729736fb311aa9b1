"""MCP servers. There is no method to add one, so that none runs a program of its caller's."""

from catcron.engine.workers.pool import Workers
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.jobs.keyring import KEYRING_SECONDS, RemoveSecrets
from catcron.protocol.mcp import McpEntry, McpTool, TryServer
from catcron.protocol.tasks import Named
from catcron.scripts.tool_access import ToolAccess
from catcron.store.settings import Changes, SettingsFile

# `npx` and `uvx` download the server the first time.
START_SECONDS = 120


def list_all(file: SettingsFile) -> list[McpEntry]:
    return [
        McpEntry(name, server.command or None, server.origin, server.tools, server.secrets)
        for name, server in file.current().mcp.items()
    ]


async def test(params: Named, file: SettingsFile, workers: Workers) -> list[McpTool]:
    file.require_sound()
    if (server := file.current().mcp.get(params.name)) is None:
        raise CatcronError("notFound", f"name: there is no MCP server “{clip(params.name)}”")
    job = TryServer(params.name, server, START_SECONDS)
    return await workers.run(job, START_SECONDS + KEYRING_SECONDS)


async def remove(params: Named, file: SettingsFile, workers: Workers, access: ToolAccess) -> bool:
    file.require_sound()
    if (server := file.current().mcp.get(params.name)) is None:
        return False
    removal: Changes = {("mcp", params.name): None}
    if entries := server.all_entries(params.name):
        file.rehearse(removal)
        await workers.run(RemoveSecrets(entries), KEYRING_SECONDS)
    file.change(removal)
    access.withdraw("mcp", params.name)
    return True
