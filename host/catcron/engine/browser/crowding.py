"""Chromium runs ten scripts in a page. One that gets no world cannot say so, so we work it out."""

from catcron.engine.browser.context import Context
from catcron.scripts.registry import Registry
from catcron.scripts.sites import may_be_injected

CHROMIUM_WORLDS_A_PAGE = 10


def report_crowded_out(newcomer: Context, neighbours: list[Context], registry: Registry) -> None:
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
