"""What follows when a browser finds its background scripts stuck."""

import logging

from catcron.engine.browser.script_feed import ScriptFeeds
from catcron.protocol.browser import Notice
from catcron.protocol.browser_scripts import STUCK
from catcron.protocol.structs import Params
from catcron.scripts.installer import Installer
from catcron.scripts.registry import Registry
from catcron.store.notices import NoticeTable

log = logging.getLogger(__name__)


class Culprit(Params):
    # Absent if the browser cannot tell.
    id: str | None = None
    revision: str | None = None


def switch_off(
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
        message = f"The script {STUCK}."
        with registry.changing():
            registry.report(script, message, notify=False)
            notices.add(Notice(script.name, message, script_id=script.id))
