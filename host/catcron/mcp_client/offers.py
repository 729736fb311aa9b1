"""Which of the servers' tools a model is offered, and under what names."""

import hashlib
import re
from collections.abc import Mapping
from contextlib import ExitStack
from typing import NamedTuple

from catcron.mcp_client.connection import Connection
from catcron.protocol.errors import clip
from catcron.protocol.mcp import McpServer, McpTool, TryServer
from catcron.protocol.messages import ToolSpec
from catcron.protocol.reasons import Why
from catcron.rpc.client import Client
from catcron.tasks.options.tools import MAX_NAME_CHARACTERS, NAME_LETTERS, is_tool_name

_DIGEST_CHARACTERS = 6


class Offer(NamedTuple):
    server: str
    # As the server knows it.
    tool: ToolSpec


def chosen_tools(name: str, server: McpServer, listed: list[ToolSpec]) -> list[Offer]:
    by_name = {tool.name: tool for tool in listed}
    wanted = dict.fromkeys(by_name if server.tools is None else server.tools)
    for missing in wanted.keys() - by_name.keys():
        raise Why.noSuchTool.error(name, missing)
    return [Offer(name, by_name[tool]) for tool in wanted]


def by_offered_name(offers: list[Offer]) -> Mapping[str, Offer]:
    """`mcp_SERVER_TOOL`, mended where a model API would refuse it or two would be the same."""
    named: dict[str, Offer] = {}
    # Those that need no mending first, so that they keep their names.
    for offer in sorted(offers, key=lambda offer: not is_tool_name(_full_name(offer))):
        name = re.sub(f"[^{NAME_LETTERS}]", "_", _full_name(offer))
        if name in named or not is_tool_name(name) or not _full_name(offer).isascii():
            digest = hashlib.sha256(ascii((offer.server, offer.tool.name)).encode()).hexdigest()
            stem = name[: MAX_NAME_CHARACTERS - _DIGEST_CHARACTERS - 1]
            name = f"{stem}_{digest[:_DIGEST_CHARACTERS]}"
        named[name] = offer
    return named


def try_server(job: TryServer, engine: Client) -> list[McpTool]:
    with ExitStack() as stack:
        listed = Connection(job.name, job.server, stack, job.seconds).tools
    offers = by_offered_name(chosen_tools(job.name, job.server, listed))
    names = {offer.tool.name: name for name, offer in offers.items()}
    return [
        McpTool(tool.name, clip(tool.description, 300), names.get(tool.name)) for tool in listed
    ]


def _full_name(offer: Offer) -> str:
    return f"mcp_{offer.server}_{offer.tool.name}"
