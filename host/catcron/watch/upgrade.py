"""Comparing a page with a baseline of bare text, which the first release stored.

That release turned a page into text in another way, so the page is read once more in that way.
"""

import httpx2
from selectolax.lexbor import LexborHTMLParser

from catcron.protocol.errors import CatcronError
from catcron.protocol.watch import Watch
from catcron.watch.extract import Reading, from_document
from catcron.web import markdown, markup
from catcron.web.documents import Document, decode
from catcron.web.visible import tidy


def comparable(watch: Watch, stored: str, response: httpx2.Response) -> str | None:
    """The page's text in the form of `stored`, or None if `stored` is too garbled to tell by."""
    document = decode(response)
    media = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    if not watch.selector and media not in ("text/html", "application/xhtml+xml", ""):
        as_then, right = tidy(response.text), tidy(document.source)
    else:
        source = response.text if response.charset_encoding else response.content
        as_then = _text(LexborHTMLParser(source, encoding=True), watch.selector, document.url)
        right = _text(markup.parse(document.source), watch.selector, document.url)
    # It lost letters that it could not decode, and all of a feed's CDATA.
    is_cut = document.kind != "html" and watch.selector and "<![CDATA[" in document.source
    is_garbled = "\ufffd" in stored
    if as_then == stored:
        return None if is_garbled or is_cut else stored
    # A newer Python knows more names of encodings, so the same bytes may now be read well.
    return None if is_garbled and "\ufffd" not in as_then else right


def plain_text(html: str, url: str) -> str:
    return tidy(markdown.render(html, url, "plain"))


def as_feed(watch: Watch, stored: str) -> Reading | None:
    """A feed was stored as its XML."""
    try:
        reading = from_document(watch, Document(watch.url, "feed", stored))
    except CatcronError:
        return None
    return reading if reading.entries else None


def _text(tree: LexborHTMLParser, selector: str | None, url: str) -> str:
    element = tree.css_first(selector) if selector else tree.body or tree.root
    return plain_text(element.html or "", url) if element else ""
