"""Having the browser draw a watched page."""

import asyncio

from catcron.engine.browser.tab import MAX_COPY_CHARACTERS, Tab
from catcron.protocol.addresses import shown_address
from catcron.protocol.browser.tabs import Load
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.watch import Rendered, is_bare_text, is_of_earlier_release, may_be_file
from catcron.protocol.reasons import Why
from catcron.protocol.watch import Watch
from catcron.web.hosts import has_moved

# Enough of a page to tell whether it is a sign-in form.
GLANCE_CHARACTERS = 500_000


async def render(tab: Tab, watch: Watch, baseline: str | None) -> Rendered:
    async def look(afresh: bool) -> Rendered:
        await tab.go_to_page_or_file(watch.url, afresh)
        await asyncio.sleep(watch.delay_seconds or 0)
        return await read_again(tab, watch, baseline)

    # In a tab, the browser might save it to disk at each read.
    if may_be_file(baseline) and (file := await tab.read_file(watch.url)):
        return Rendered(Load(), file=file)
    rendered = await look(afresh=False)
    if rendered.part and rendered.part.from_cache:  # It would read as unchanged, whatever is new.
        return await look(afresh=True)
    return rendered


async def read_again(tab: Tab, watch: Watch, baseline: str | None) -> Rendered:
    part = watch.part()
    awaited = (part and part.selector) or "body"
    ignored = [css for it in watch.ignored() if (css := it.selector or it.pick)]
    rendered = Rendered(await tab.settle(awaited, ignored))
    if url := rendered.load.file_url:
        rendered.file = await tab.read_file(url)
        if rendered.file is None:
            raise CatcronError("network", Why.didNotAnswer(shown_address(url)))
        return rendered
    # An earlier release's positions become targets, which are known by all that is around them.
    root = (not is_of_earlier_release(baseline) and watch.only_selector()) or "body"
    wanted = [css] if part and (css := part.selector or part.pick) else []
    try:
        rendered.part = await tab.read(root, wanted + ignored, max_length=MAX_COPY_CHARACTERS)
    except CatcronError as error:
        if error.code != "notFound":
            raise
    if rendered.part is None or (root != "body" and has_moved(watch.url, rendered.part.url)):
        rendered.whole = await tab.read("body", max_length=GLANCE_CHARACTERS)
    if rendered.part and is_bare_text(baseline):
        rendered.unfiltered = (await tab.read_source(awaited)).html
    return rendered
