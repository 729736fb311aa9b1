"""Whether a model can both read what is private and send it anywhere.

Any text that it reads may then tell it to do so. This is the one place that decides the warning.
"""

from typing import Literal

from catcron.protocol.exposure import Exposure, Powers, Reading, Sending
from catcron.protocol.scripts import Allowed, Header, Script
from catcron.scripts import grants
from catcron.scripts.registry import Registry
from catcron.scripts.tool_access import is_powerful, records

_Sends = dict[Sending, bool]
# What a model can both read from and write to.
_Both = dict[Literal["mcp", "skills", "folder"], bool]


def of_task(task: Powers, registry: Registry) -> Exposure | None:
    if task.mode != "internal":
        return None
    script = registry.find(task.script_id)
    hosts = grants.browser_hosts(script) if script else task.browser_hosts
    has_skill = any(
        is_powerful(record) and (script is None or name in script.allowed.skills)
        for name, record in records(registry).items()
        if task.skills == "auto" or name in (task.skills or [])
    )
    reads_pages = bool(hosts or task.steps or (task.watch and task.watch.browser))
    both_ways: _Both = {"mcp": bool(task.mcp), "skills": has_skill, "folder": bool(task.folder)}
    # Fetching is held to the browser's hosts, if there are any.
    sends: _Sends = {"fetch": not hosts, "acts": bool(hosts and task.browser_acts)}
    return _exposure(reads_pages, sends | {"tools": bool(task.tools)}, both_ways)


def of_script(header: Header, installed: Script | None = None) -> Exposure | None:
    """Of the tasks and conversations that it would be free to make."""
    if not {grants.TASK, grants.CONVERSATION} & set(header.grants):
        return None
    allowed = installed.allowed if installed else Allowed()
    has_hosts = bool(grants.header_hosts(header)) or not all(map(grants.is_open, allowed.hosts))
    reads_pages = grants.DOM in header.grants and has_hosts
    both_ways: _Both = {"mcp": bool(allowed.mcp), "skills": bool(allowed.skills)}
    sends: _Sends = {"fetch": not reads_pages, "acts": reads_pages, "tools": True}
    return _exposure(reads_pages, sends, both_ways)


def _exposure(reads_pages: bool, sends: _Sends, both_ways: _Both) -> Exposure | None:
    both = [way for way in both_ways if both_ways[way]]
    reads: list[Reading] = ["pages", *both] if reads_pages else [*both]
    found = Exposure(reads, [*filter(sends.get, sends), *both])
    return found if found.reads and found.sends else None
