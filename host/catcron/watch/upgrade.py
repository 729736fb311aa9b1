"""Comparing a page with a baseline that an earlier release stored.

Those turned a page into text in other ways, so the page is read once more in the old way.
"""

import hashlib
from contextlib import suppress

import httpx2
from selectolax.lexbor import LexborHTMLParser

from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.watch import WatchSource
from catcron.protocol.watch import Watch
from catcron.watch.compare import Baseline, baseline_of, digest_of
from catcron.watch.extract import PLACEHOLDER, Reading, from_document
from catcron.web import markdown, markup
from catcron.web.documents import Document, classify, decode
from catcron.web.visible import tidy


def comparable(
    source: WatchSource, stored: Baseline | str, reading: Reading, response: httpx2.Response | None
) -> tuple[Baseline | None, Reading]:
    """A baseline and a reading that were made in the same way. None if the baseline is unusable."""
    watch, text = source.watch, None
    if isinstance(stored, Baseline):
        is_same = stored.entries is None and _reads_as_before(watch, stored, reading, response)
        return baseline_of(reading, None, None) if is_same else stored, reading
    if reading.entries is not None:
        with suppress(CatcronError):  # A feed was stored as its XML.
            if (feed := from_document(watch, Document(watch.url, "feed", stored))).entries:
                return baseline_of(feed, None, None), reading
    elif response:
        text = _bare_text(watch, stored, response)
    elif source.rendered and source.rendered.unfiltered is not None:
        text = _plain_text(source.rendered.unfiltered, reading.url)
    # The first release took “Loading…” for the page, and saw no text in some elements.
    if text is None or PLACEHOLDER.fullmatch(stored) or (reading.text and not text):
        return None, reading
    return Baseline(stored), Reading(reading.url, reading.title, text)


def _reads_as_before(
    watch: Watch, before: Baseline, reading: Reading, response: httpx2.Response | None
) -> bool:
    """Form 0 read all XML loosely, and knew undecodable bytes by the page's text in Latin-1."""

    def text_of(document: Document) -> str | None:
        with suppress(CatcronError):
            return from_document(watch, document, parse_xml=markup.parse_loose_xml).text
        return None

    if before.bytes_digest and response:
        content_type = response.headers.get("content-type", "")
        text = text_of(classify(reading.url, content_type, response.content.decode("latin-1")))
        digest = digest_of(response) if text is None else hashlib.sha256(text.encode()).hexdigest()
        if digest != before.bytes_digest:
            return False
    return before.text == (text_of(reading.xml) if reading.xml else reading.text)


def _bare_text(watch: Watch, stored: str, response: httpx2.Response) -> str | None:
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


def _plain_text(html: str, url: str) -> str:
    return tidy(markdown.render(html, url, "plain"))


def _text(tree: LexborHTMLParser, selector: str | None, url: str) -> str:
    element = tree.css_first(selector) if selector else tree.body or tree.root
    return _plain_text(element.html or "", url) if element else ""
