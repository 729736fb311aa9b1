"""A page as readable text, by fetch or through the user's browser."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser

from catcron.protocol.addresses import shown_address
from catcron.protocol.browser.tabs import ShownHtml
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.failures import Offline
from catcron.protocol.jobs.turns import PageFile, PageRequest
from catcron.protocol.reasons import Why, words_of
from catcron.protocol.structs import R, Request
from catcron.retry import Deadline
from catcron.rpc.client import Client
from catcron.text import part
from catcron.web import feeds, markdown, markup, walls
from catcron.web.documents import as_response, decode
from catcron.web.fetch import SECONDS, Reach, fetch, refusal
from catcron.web.visible import text_of

# In a tab where a model acts, each control is replaced by such a mark.
_PASSWORD_MARK = re.compile(r"\{e\d+ password [^{}]*\}")


@dataclass(frozen=True)
class PageText:
    url: str
    title: str
    text: str
    is_whole: bool = True

    def for_model(self, offset: int = 0) -> str:
        titled = f"Title: {self.title}\n\n{self.text}" if self.title else self.text
        note = "" if self.is_whole else "\nThe page was too long to read whole: use a selector."
        return part(titled, offset, source=self.url) + note


@dataclass(frozen=True)
class Access:
    """What one job may read, and until when."""

    engine: Client
    reach: Reach
    deadline: Deadline
    # The addresses that the browser has found to be files.
    files: set[str] = field(default_factory=set)


def fetch_page(access: Access, url: str) -> PageText:
    """A sign-in page, a check for robots or an empty shell is a failure."""
    seconds = min(SECONDS, max(access.deadline.seconds_left(), 0.1))
    document = decode(fetch(url, access.reach, seconds))
    if document.may_be_feed and (feed := feeds.read(document)) and feed.entries:
        entries = "\n\n".join(each.in_full() for each in feed.entries)
        return PageText(document.url, feed.title, entries)
    if document.kind != "html":
        return PageText(document.url, "", document.source)
    tree = markup.parse_page(document.source)
    html = (tree.body.html if tree.body else tree.html) or ""
    page = PageText(document.url, markup.title_of(tree), markdown.render(html, document.url))
    _refuse_walls(url, page, tree)
    if not page.text.strip() and tree.css_first("script"):
        raise Why.needsJavaScript.error(clip(page.url))
    return page


def browse_page(access: Access, url: str, selector: str | None) -> PageText:
    """An error status, a sign-in page or a check for robots is a failure."""
    shown = url if url in access.files else _ask_browser(access, PageRequest(url, selector))
    if isinstance(shown, str):
        access.files.add(url or shown)
        return _file_in_browser(access, shown)
    page = _rendered(shown)
    tree = markup.parse(_PASSWORD_MARK.sub("<input type=password>", shown.html))
    _refuse_walls(url or page.url, page, tree)
    if shown.status >= 400:
        raise refusal(page.url, shown.status)
    return page


def page_as_shown(access: Access) -> PageText:
    """Whatever the run's tab shows, such as a form that came back with its mistakes."""
    shown = _ask_browser(access, PageRequest(""))
    return _file_in_browser(access, shown) if isinstance(shown, str) else _rendered(shown)


def _file_in_browser(access: Access, url: str) -> PageText:
    if (file := _ask_browser(access, PageFile(url))) is None:
        raise CatcronError("network", Why.didNotAnswer(shown_address(url)))
    return PageText(file.url, "", decode(as_response(file)).source)


def _ask_browser(access: Access, request: Request[R]) -> R:
    try:
        return access.engine.ask(request)
    except CatcronError as error:
        if error.code in ("noBrowser", "disconnected", "network"):
            raise Offline(words_of(error)) from None
        raise


def _rendered(shown: ShownHtml) -> PageText:
    text = shown.html if shown.content_type else markdown.render(shown.html, shown.url)
    return PageText(shown.url, shown.title, text, is_whole=not shown.truncated)


def _refuse_walls(asked: str, page: PageText, tree: LexborHTMLParser) -> None:
    if (body := tree.body) is None:
        return
    if walls.is_robot_check(page.title, text_of(body)):
        raise Why.showsBotWall.error(clip(page.url))
    was_sent_to_sign_in = walls.is_sign_in_address(page.url) and not walls.is_sign_in_address(asked)
    if was_sent_to_sign_in or walls.is_sign_in_page(body, page.title):
        raise Why.asksToSignIn.error(clip(page.url))
