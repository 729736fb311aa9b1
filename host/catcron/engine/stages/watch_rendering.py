"""Having the browser draw a watched page."""

import asyncio

from catcron.engine.browser.tab import Tab
from catcron.protocol.browser.tabs import ShownHtml
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.watch import Rendered
from catcron.protocol.watch import Watch
from catcron.web.hosts import has_moved

# Enough of a page to tell whether it is a sign-in form.
GLANCE_CHARACTERS = 200_000


async def render(tab: Tab, watch: Watch, also_unfiltered: bool) -> Rendered:
    selector, ignore = watch.selector or "body", watch.ignore or []

    async def look(afresh: bool) -> ShownHtml:
        await tab.go_to(watch.url, afresh=afresh)
        await asyncio.sleep(watch.delay_seconds or 0)
        await tab.settle(selector, ignore)
        return await tab.read(selector, ignore)

    try:
        part = await look(afresh=False)
        if part.from_cache:  # It would read as unchanged, whatever the site has now.
            part = await look(afresh=True)
    except CatcronError as error:
        if error.code != "notFound":
            raise
        return Rendered(None, await tab.read("body", max_length=GLANCE_CHARACTERS))
    rendered = Rendered(part)
    if watch.selector and has_moved(watch.url, part.url):
        rendered.whole = await tab.read("body", max_length=GLANCE_CHARACTERS)
    if also_unfiltered:
        rendered.unfiltered = (await tab.read_source(selector)).html
    return rendered
