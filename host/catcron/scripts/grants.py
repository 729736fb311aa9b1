"""The `@grant`s on offer, and the hosts that `@connect` opens."""

from typing import NamedTuple

from catcron.protocol.host_names import is_public_suffix
from catcron.protocol.reasons import Why
from catcron.protocol.scripts import Header, Script
from catcron.protocol.watch import Watch
from catcron.web.hosts import covers, host_of

TASK = "CAT.agent.task"
CONVERSATION = "CAT.agent.conversation"
MODEL = "CAT.agent.model"
DOM = "CAT.agent.dom"
OPFS = "CAT.agent.opfs"
REQUEST = "GM_xmlhttpRequest"
COOKIE = "GM_cookie"
NOTIFY = "GM_notification"
DOWNLOAD = "GM_download"
MENU = "GM_registerMenuCommand"
READS_VALUES = ("GM_getValue", "GM_listValues", "GM_getValues", "GM_addValueChangeListener")
# Not a grant that a header can ask for: a script with `@crontab` may listen to its own task.
CRONTAB = "@crontab"


class Grant(NamedTuple):
    # The key of the extension's message that says what it lets a script do.
    words: str
    # The functions that come with the one of its own name. Asking for one of them asks for it.
    companions: tuple[str, ...] = ()
    # A script that was installed before catcron offered it must be confirmed again.
    needs_consent: bool = False


# The gravest first, as the user sees them.
GRANTS = {
    TASK: Grant("mayTask"),
    CONVERSATION: Grant("mayChat", needs_consent=True),
    DOM: Grant("mayDom"),
    COOKIE: Grant("mayCookie", needs_consent=True),
    REQUEST: Grant("mayRequest", ("GM_xmlHttpRequest",)),
    DOWNLOAD: Grant("mayDownload", needs_consent=True),
    OPFS: Grant("mayFiles"),
    "GM_openInTab": Grant("mayOpenTabs"),
    "GM_setClipboard": Grant("mayCopy"),
    NOTIFY: Grant("mayNotify", ("GM_closeNotification", "GM_updateNotification")),
    MENU: Grant(
        "mayMenu", ("GM_unregisterMenuCommand", "CAT_registerMenuInput", "CAT_unregisterMenuInput")
    ),
    "CAT_userConfig": Grant("mayOpenConfig"),
    "GM_getResourceText": Grant("mayResources", ("GM_getResourceURL", "GM_getResourceUrl")),
    "GM_getValue": Grant("mayStore"),
    "GM_getValues": Grant("mayStore"),
    "GM_listValues": Grant("mayStore"),
    "GM_addValueChangeListener": Grant("mayStore", ("GM_removeValueChangeListener",)),
    "GM_setValue": Grant("mayStore"),
    "GM_setValues": Grant("mayStore"),
    "GM_deleteValue": Grant("mayStore"),
    "GM_deleteValues": Grant("mayStore"),
    MODEL: Grant("mayListModels"),
    "GM_log": Grant("mayLog"),
    "GM_info": Grant("mayInfo"),
}
# Each spelling, and the grant that it stands for. Either GM form gives both.
OFFERED = {
    spelling: name
    for name, grant in GRANTS.items()
    for function in (name, *grant.companions)
    for spelling in (function, function.replace("GM_", "GM."))
}


def holds(script: Script, grant: str) -> bool:
    return script.crontab is not None if grant == CRONTAB else grant in script.grants


def reads_values(script: Script) -> bool:
    return any(grant in script.grants for grant in READS_VALUES)


def in_words(names: list[str]) -> dict[str, str]:
    return {name: grant.words for name, grant in GRANTS.items() if name in names}


def functions(script: Script) -> list[str]:
    """The `GM_*` functions that the script's pages are given."""
    held = [name for name in script.grants if not name.startswith("CAT.")]
    return [function for name in held for function in (name, *GRANTS[name].companions)]


def is_open(host: str) -> bool:
    """Such a `@connect` allows requests, but opens no cookies and gives a model no logins."""
    return host == "*" or is_public_suffix(host)


def named_hosts(script: Script) -> list[str]:
    """The sites of `@connect`, and those that the user has allowed since."""
    return header_hosts(script) + [host for host in script.allowed.hosts if not is_open(host)]


def header_hosts(header: Header) -> list[str]:
    return [host for host in header.connects if host != "self" and not is_open(host)]


def browser_hosts(script: Script | None) -> list[str]:
    """Where the script's tasks may read with the user's logins."""
    return named_hosts(script) if script and DOM in script.grants else []


def watch_hosts(script: Script | None, watch: Watch | None) -> list[str]:
    """Those that a watch is held to. If there are any, it uses the browser by default.

    So that allowing a host cannot change how a watch reads, only the header decides that.
    """
    is_held = (watch and watch.browser) or (script and header_hosts(script))
    return browser_hosts(script) if is_held else []


def check_may_act(script: Script) -> None:
    """The grant once only read pages, so a script that had it then needs the user's word."""
    if DOM not in script.grants:
        raise Why.actingNeedsGrant.error(DOM)
    if not script.allowed.acts:
        raise Why.mayOnlyRead.error(script.id)


def names_host(script: Script, host: str, page_url: str | None) -> bool:
    if "self" in script.connects and page_url and host == host_of(page_url):
        return True
    return covers(named_hosts(script), host)


def may_request(script: Script, url: str, page_url: str | None) -> bool:
    host, listed = host_of(url), {*script.connects, *script.allowed.hosts} - {"self"}
    return "*" in listed or covers(listed, host) or names_host(script, host, page_url)
