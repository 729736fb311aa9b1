"""A page as readable text, by fetch or through the user's browser."""

import re
from dataclasses import dataclass

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.failures import Offline
from catcron.protocol.work import PageRequest
from catcron.retry import Deadline
from catcron.rpc.client import Client
from catcron.web import markup
from catcron.web.fetch import SECONDS, Reach, fetch

_HTML_TYPES = ("text/html", "application/xhtml+xml", "")
_TEXT_TYPE = re.compile(r"text/.*|.*[/+](json|xml|yaml|javascript)")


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


def fetch_page(access: Access, url: str, selector: str | None, form: markup.Form) -> Page:
    response = fetch(url, access.reach, min(SECONDS, max(access.deadline.seconds_left(), 0.1)))
    url = str(response.url)
    kind = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    if kind not in _HTML_TYPES and not _TEXT_TYPE.fullmatch(kind):
        raise CatcronError("invalidParams", f"{clip(url)} is {clip(kind)}, which is not text")
    if kind not in _HTML_TYPES and not selector:
        return Page(url, "", response.text)
    # Given bytes, the parser goes by the page's own <meta charset>.
    source = response.text if response.charset_encoding else response.content
    title, html = markup.select(source, selector)
    return Page(url, title, markup.render(html, url, form))


def browse_page(access: Access, url: str, selector: str | None, form: markup.Form) -> Page:
    try:
        page = access.engine.ask(PageRequest(url, selector))
    except CatcronError as error:
        if error.code in ("noBrowser", "disconnected", "network"):
            raise Offline(str(error)) from None
        raise
    text = markup.render(page.html, page.url, form)
    return Page(page.url, page.title, text, is_whole=not page.truncated)
