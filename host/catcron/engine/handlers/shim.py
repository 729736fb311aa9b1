"""What the extension tells the engine about its browser, pages and tabs."""

from catcron import __version__
from catcron.engine.call import Call
from catcron.engine.session import Context
from catcron.protocol.browser import Family
from catcron.protocol.messages import Params
from catcron.protocol.tasks import Label
from catcron.scripts.sites import may_be_injected

CHROMIUM_WORLDS_A_PAGE = 10
MAX_URL_CHARACTERS = 2000


class Attach(Params, forbid_unknown_fields=False):
    browser: Family = "chromium"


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


def attach(call: Call, params: Attach) -> dict[str, str]:
    call.session.browser = params.browser
    call.engine.browsers.attach(call.session)
    return {"version": __version__}


def note_state(call: Call, params: BrowserState) -> None:
    call.session.allows_user_scripts = params.user_scripts_allowed


def open_context(call: Call, params: Open) -> None:
    script = call.engine.registry.authenticate(params.token)
    context = call.session.context(params.context, script.id)
    context.background, context.tab_id = params.background, params.tab_id
    context.url, context.document_id = (
        params.url and params.url[:MAX_URL_CHARACTERS],
        params.document_id,
    )
    if call.session.browser == "chromium" and context.document_id:
        _report_crowded_out(call, context)


def close_context(call: Call, params: ByContext) -> None:
    call.session.close_page(params.context)


def tab_closed(call: Call, params: ByTab) -> None:
    call.session.work_tab_ids.discard(params.tab_id)


def _report_crowded_out(call: Call, newcomer: Context) -> None:
    """A script that gets no world of its own cannot speak, so its absence is worked out here."""
    present = {
        context.script_id
        for context in call.session.contexts()
        if context.document_id == newcomer.document_id
    }
    if len(present) != CHROMIUM_WORLDS_A_PAGE:
        return
    for script in call.engine.registry.all():
        expected = script.enabled and may_be_injected(script.sites, newcomer.url or "")
        if expected and script.id not in present:
            message = (
                f"Not run on {newcomer.url}: the browser lets only {CHROMIUM_WORLDS_A_PAGE} "
                "scripts run in one page. Disable some, or narrow their @match."
            )
            call.engine.registry.report(script, message, call.engine.clock.now())
