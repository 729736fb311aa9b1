"""Whether a model can both read what is private and send it anywhere.

Any text that it reads may then tell it to do so. This is the one place that decides the warning.
"""

from catcron.protocol.exposure import Exposure, Powers, Reading, Sending
from catcron.protocol.scripts import Header, Script
from catcron.scripts import grants
from catcron.scripts.registry import Registry
from catcron.scripts.skill_records import is_powerful, records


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
    return _exposure(
        {
            "pages": bool(hosts) or bool(task.watch and task.watch.browser),
            "mcp": bool(task.mcp),
            "skills": has_skill,
            "folder": bool(task.folder),
        },
        {
            # Fetching is held to the browser's hosts, if there are any.
            "fetch": not hosts,
            "acts": bool(hosts and task.browser_acts),
            "tools": bool(task.tools),
            "mcp": bool(task.mcp),
            "skills": has_skill,
            "folder": bool(task.folder),
        },
    )


def of_script(header: Header, installed: Script | None = None) -> Exposure | None:
    """Of the tasks and conversations that it would be free to make."""
    if not {grants.TASK, grants.CONVERSATION} & set(header.grants):
        return None
    allowed = installed.allowed if installed else None
    has_hosts = bool(
        grants.header_hosts(header) or (allowed and not all(map(grants.is_open, allowed.hosts)))
    )
    reads_pages = grants.DOM in header.grants and has_hosts
    mcp, skills = bool(allowed and allowed.mcp), bool(allowed and allowed.skills)
    return _exposure(
        {"pages": reads_pages, "mcp": mcp, "skills": skills},
        {
            "fetch": not reads_pages,
            "acts": reads_pages,
            "tools": True,
            "mcp": mcp,
            "skills": skills,
        },
    )


def _exposure(reads: dict[Reading, bool], sends: dict[Sending, bool]) -> Exposure | None:
    found = Exposure([way for way in reads if reads[way]], [way for way in sends if sends[way]])
    return found if found.reads and found.sends else None
