"""The `watch` option: a page's text, and how it differs from the last successful run's."""

import difflib
import itertools

from catcron.protocol.errors import CatcronError
from catcron.protocol.watch import Watch
from catcron.retry import persist
from catcron.text import PART_CHARACTERS, shorten, untrusted
from catcron.web.pages import Access, browse_page, fetch_page

MAX_CHARACTERS = 500_000


def read(access: Access, watch: Watch) -> str:
    """Words alone, so that new markup, link tokens or spacing are no change."""
    reader = browse_page if access.reach.only else fetch_page
    try:
        page = persist(lambda: reader(access, watch.url, watch.selector, "plain"), access.deadline)
    except CatcronError as error:
        error.args = (f"watch: {error}",)
        raise
    if not page.is_whole or len(page.text) > MAX_CHARACTERS:
        raise CatcronError(
            "limitExceeded",
            f"watch: the page is too long (over {MAX_CHARACTERS:,} characters of text, or 2 MB "
            "of HTML in the browser): give a selector",
        )
    # A blank page would count as unchanged for ever. An empty element may be news.
    if not page.text and not watch.selector:
        raise CatcronError("notFound", "watch: the page has no text; it may need JavaScript")
    return "\n".join(" ".join(words) for line in page.text.splitlines() if (words := line.split()))


def report(watch: Watch, before: str | None, now: str) -> str:
    if before is None:
        heading, text = "This is the first look at the watched page. Its text:", now
    else:
        heading = "The watched page has changed since the last successful run (- old, + new):"
        lines = difflib.unified_diff(before.splitlines(), now.splitlines(), lineterm="")
        text = "\n".join(itertools.islice(lines, 2, None))
    return f"{heading}\n{untrusted(watch.url, shorten(text, PART_CHARACTERS))}"
