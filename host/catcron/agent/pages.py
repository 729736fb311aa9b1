"""A page as readable text, by fetch or through the user's browser."""

import re
from dataclasses import dataclass

from catcron.agent import markup
from catcron.agent.failures import Offline
from catcron.agent.fetch import SECONDS, Reach, fetch
from catcron.agent.toolbox import RunContext
from catcron.protocol.browser import PageHtml
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.messages import convert
from catcron.protocol.work import PageRequest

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


def fetch_page(context: RunContext, url: str, selector: str | None, form: markup.Form) -> Page:
    reach = Reach(context.job.browser_hosts, context.job.settings.allow_private_hosts)
    response = fetch(url, reach, min(SECONDS, max(context.deadline.seconds_left(), 0.1)))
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


def browse_page(context: RunContext, url: str, selector: str | None, form: markup.Form) -> Page:
    try:
        page = convert(context.engine.call("page.read", PageRequest(url, selector)), PageHtml)
    except CatcronError as error:
        if error.code in ("noBrowser", "disconnected", "network"):
            raise Offline(str(error)) from None
        raise
    text = markup.render(page.html, page.url, form)
    return Page(page.url, page.title, text, is_whole=not page.truncated)
