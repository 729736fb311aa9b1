"""A page as readable text, by fetch or through the user's browser."""

from dataclasses import dataclass

from catcron.protocol.errors import CatcronError
from catcron.protocol.failures import Offline
from catcron.protocol.work import PageRequest
from catcron.retry import Deadline
from catcron.rpc.client import Client
from catcron.web import feeds, markdown, markup
from catcron.web.documents import decode
from catcron.web.fetch import SECONDS, Reach, fetch


@dataclass(frozen=True)
class Page:
    url: str
    title: str
    text: str
    is_whole: bool = True

    def titled(self) -> str:
        return f"Title: {self.title}\n\n{self.text}" if self.title else self.text


@dataclass(frozen=True)
class Access:
    """What one job may read, and until when."""

    engine: Client
    reach: Reach
    deadline: Deadline


def fetch_page(access: Access, url: str) -> Page:
    seconds = min(SECONDS, max(access.deadline.seconds_left(), 0.1))
    document = decode(fetch(url, access.reach, seconds))
    if document.kind == "feed" and (feed := feeds.read(document)).entries:
        return Page(document.url, feed.title, "\n\n".join(each.in_full() for each in feed.entries))
    if document.kind != "html":
        return Page(document.url, "", document.source)
    tree = markup.parse(document.source)
    html = (tree.body.html if tree.body else tree.html) or ""
    return Page(document.url, markup.title_of(tree), markdown.render(html, document.url))


def browse_page(access: Access, url: str, selector: str | None) -> Page:
    try:
        page = access.engine.ask(PageRequest(url, selector))
    except CatcronError as error:
        if error.code in ("noBrowser", "disconnected", "network"):
            raise Offline(str(error)) from None
        raise
    text = markdown.render(page.html, page.url)
    return Page(page.url, page.title, text, is_whole=not page.truncated)
