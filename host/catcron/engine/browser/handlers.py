"""What the extension tells the engine about its browser, pages, tabs and stuck scripts."""

import logging

from catcron import __version__
from catcron.engine.browser.browsers import Browsers
from catcron.engine.browser.context import Context, Whereabouts
from catcron.engine.browser.contexts import Contexts
from catcron.engine.browser.notices import Notices
from catcron.engine.browser.opened_tabs import OpenedTabs
from catcron.engine.browser.script_feed import ScriptFeeds
from catcron.engine.connection import Connection
from catcron.engine.ticker import Ticker
from catcron.protocol.browser.scripts import Notice
from catcron.protocol.browser.tabs import Family
from catcron.protocol.reasons import Why
from catcron.protocol.status import PROTOCOL
from catcron.protocol.structs import Data, Params
from catcron.protocol.tasks import Label
from catcron.scripts.installer import Installer
from catcron.scripts.registry import Registry
from catcron.scripts.sites import may_be_injected
from catcron.store.notices import NoticeTable

log = logging.getLogger(__name__)

MAX_URL_CHARACTERS = 2000
CHROMIUM_WORLDS_A_PAGE = 10


class Attach(Params, forbid_unknown_fields=False):
    # Every release of the extension gives this. A program of the user's own gives neither.
    browser: Family | None = None
    protocol: int = 1


class BrowserState(Params):
    user_scripts_allowed: bool


class ByContext(Params):
    context: Label


class Open(ByContext):
    token: str
    background: bool = False
    url: str | None = None
    tab_id: int | None = None
    # Given for a top frame, by a browser that has them.
    document_id: Label | None = None


class ByTab(Params):
    tab_id: int


class Attached(Data):
    version: str
    protocol: int


def attach(
    params: Attach,
    connection: Connection,
    browsers: Browsers,
    feeds: ScriptFeeds,
    notices: Notices,
    ticker: Ticker,
) -> Attached:
    if params.browser and params.protocol != PROTOCOL:
        browsers.mismatched[connection] = params.browser
        browsers.require_matching(connection)
    browsers.attach(connection, family := params.browser or "chromium")
    feeds.start(connection, family)
    notices.show()
    ticker.wake()  # Runs may be waiting for a browser.
    return Attached(__version__, PROTOCOL)


def note_state(params: BrowserState, connection: Connection, browsers: Browsers) -> None:
    browsers.note_user_scripts(connection, params.user_scripts_allowed)


def open_context(
    params: Open, connection: Connection, registry: Registry, contexts: Contexts, browsers: Browsers
) -> None:
    context = contexts.open(connection, params.context, registry.authenticate(params.token).id)
    url = params.url and params.url[:MAX_URL_CHARACTERS]
    context.locate(Whereabouts(params.background, url, params.tab_id, params.document_id))
    browser = browsers.on(connection)
    if browser and browser.family == "chromium" and params.document_id:
        _report_crowded_out(context, contexts.on(connection), registry)


def _report_crowded_out(newcomer: Context, neighbours: list[Context], registry: Registry) -> None:
    """Chromium runs ten scripts in a page. One that it leaves out cannot report that itself."""
    url, document_id = newcomer.where.url, newcomer.where.document_id
    present = {each.script_id for each in neighbours if each.where.document_id == document_id}
    if len(present) != CHROMIUM_WORLDS_A_PAGE:
        return
    for script in registry.all():
        expected = script.enabled and may_be_injected(script.sites, url or "")
        if expected and script.id not in present:
            message = (
                f"Not run on {url}: the browser lets only {CHROMIUM_WORLDS_A_PAGE} "
                "scripts run in one page. Disable some, or narrow their @match."
            )
            registry.report(script, message)


def close_context(params: ByContext, connection: Connection, contexts: Contexts) -> None:
    contexts.close_page(connection, params.context)


def tab_closed(
    params: ByTab, connection: Connection, browsers: Browsers, opened: OpenedTabs
) -> None:
    if browser := browsers.on(connection):
        browser.work_tabs.has_gone(params.tab_id)
        opened.has_gone(browser, params.tab_id)


class Culprit(Params):
    # Absent if the browser cannot tell.
    id: str | None = None
    revision: str | None = None


def switch_off_stuck(
    params: Culprit,
    registry: Registry,
    installer: Installer,
    feeds: ScriptFeeds,
    notices: NoticeTable,
) -> None:
    script = registry.find(params.id)
    if script is None:
        log.warning("the background scripts stopped answering, and were started again")
    elif script.revision == params.revision and script.enabled:
        installer.set_enabled(script, False)
        feeds.send()
        with registry.changing():
            registry.report(script, Why.stuck(), notify=False)
            notices.add(Notice(script.name, Why.stuck(), script_id=script.id))
