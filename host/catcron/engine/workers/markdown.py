"""An answer as HTML. A worker renders it, since a little Markdown can cost a great deal."""

import html
import logging

from catcron.engine.workers.pool import Workers
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.models import RenderAnswer

RENDER_SECONDS = 10

log = logging.getLogger(__name__)


async def render(workers: Workers, text: str) -> str:
    """What is too large or too slow to render is shown as it was written."""
    try:
        rendered = await workers.run(RenderAnswer(text), RENDER_SECONDS)
    except CatcronError as error:
        log.warning("an answer could not be rendered: %s", error)
        rendered = None
    return f"<pre>{html.escape(text)}</pre>\n" if rendered is None else rendered
