"""The `@grant`s on offer, and the hosts that `@connect` opens."""

from catcron.protocol.scripts import Script
from catcron.web.hosts import covers, host_of

TASK = "CAT.agent.task"
DOM = "CAT.agent.dom"
OPFS = "CAT.agent.opfs"
READS_VALUES = ("GM_getValue", "GM_listValues")
# Not a grant that a header can ask for: a script with `@crontab` may listen to its own task.
CRONTAB = "@crontab"

_GM_FUNCTIONS = (
    "info",
    "getValue",
    "setValue",
    "deleteValue",
    "listValues",
    "log",
    "notification",
    "xmlhttpRequest",
)
# Each spelling, and the grant that it stands for. Either GM form gives both.
OFFERED = {
    **{name: name for name in (TASK, DOM, OPFS)},
    **{f"GM{joint}{name}": f"GM_{name}" for name in _GM_FUNCTIONS for joint in "_."},
    "GM.xmlHttpRequest": "GM_xmlhttpRequest",
}


def holds(script: Script, grant: str) -> bool:
    return script.crontab is not None if grant == CRONTAB else grant in script.grants


def named_hosts(script: Script) -> list[str]:
    return [host for host in script.connects if host not in ("*", "self")]


def browser_hosts(script: Script | None) -> list[str]:
    """Where the script's tasks may read with the user's logins."""
    return named_hosts(script) if script and DOM in script.grants else []


def may_request(script: Script, url: str, page_url: str | None) -> bool:
    host = host_of(url)
    if "self" in script.connects and page_url and host == host_of(page_url):
        return True
    return "*" in script.connects or covers(named_hosts(script), host)
