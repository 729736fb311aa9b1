"""Comparing a page with a baseline that an earlier release stored.

Those turned a page into text in other ways, so the page is read once more in the old way.
"""

import hashlib
import html
import re
from collections.abc import Callable
from contextlib import suppress

import httpx2
import msgspec
from selectolax.lexbor import LexborHTMLParser

from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.watch import CheckWatch, Finding, is_bare_text
from catcron.protocol.watch import Watch
from catcron.targets.scene import of_tree
from catcron.watch import items, json_data, positions, undecodable
from catcron.watch.baseline import Baseline, baseline_of, digest_of
from catcron.watch.compare import compare
from catcron.watch.extract import PLACEHOLDER
from catcron.watch.reading import Item, Reading
from catcron.web import feeds, markdown, markup
from catcron.web.documents import Document, classify, decode
from catcron.web.hosts import has_moved
from catcron.web.visible import text_of, tidy

STUB_CHARACTERS = 200
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)


def compare_once(
    job: CheckWatch,
    stored: Baseline,
    response: httpx2.Response | None,
    read: Callable[[Watch], Reading],
) -> tuple[Finding, Baseline, Reading]:
    """With the new baseline, and the reading that it was made of."""
    watch, in_browser = job.source.watch, bool(job.source.rendered)
    reading, retargeted = read(watch), None
    if reading.entries is not None or stored.entries is not None:
        now = baseline_of(reading)
        return compare(watch, _as_feed(stored, reading), now, reading, in_browser), now, reading
    if is_bare_text(job.baseline):
        texts = _first_release(job, stored.text or "", reading, response)
    else:
        texts = _second_release(watch, stored, reading)
    if texts is None:
        now = baseline_of(reading)
        return compare(watch, None, now, reading, in_browser), now, reading
    then, since = texts
    is_same = _letters(then) == _letters(since)
    has_same_bytes = not is_same or _has_same_bytes(watch, stored, reading, response)
    may_be_pickers = job.is_users and not is_bare_text(job.baseline)
    if may_be_pickers and (retargeted := positions.as_targets(watch, read, then, is_same)):
        reading = read(retargeted)
        since = text_of(reading.part, is_bare=True) if reading.part else since
    before = Baseline(then, has_password_field=stored.has_password_field)
    after = Baseline(then if is_same else since, has_password_field=reading.has_password_field)
    after.bytes_digest = None if has_same_bytes else "other"
    finding = compare(watch, before, after, reading, in_browser)
    finding.retargeted = retargeted
    return finding, baseline_of(reading), reading


def _letters(text: str) -> str:
    return "".join(tidy(text).split())


def _as_feed(stored: Baseline, reading: Reading) -> Baseline | None:
    """Its entries, whether it was kept as their digests or, not being known as a feed, as text."""
    pairs = list(zip(reading.entries or [], reading.items or [], strict=True))
    if stored.entries is not None:
        names = (it.id or f"{it.written_link} {it.title or it.summary}" for it, _ in pairs)
        digests, known = [items.digest(name) for name in names], set(stored.entries)
        were = [item for (_, item), digest in zip(pairs, digests, strict=True) if digest in known]
        left = [Item(id=each) for each in known.difference(digests)]
        return Baseline("", items=were, former_items=left, is_feed=True)
    with suppress(CatcronError):
        feed = feeds.read(Document(reading.url, "xml", stored.text or ""))
        if feed and feed.entries:
            return Baseline("", items=items.of_entries(feed.entries), is_feed=True)
    said = _letters(html.unescape(stored.text or ""))
    were = [item for it, item in pairs if any(_is_in(said, each) for each in (it.id, it.name))]
    return Baseline("", items=were, is_feed=True) if were else None


def _is_in(said: str, text: str) -> bool:
    return bool(text) and _letters(text) in said


def _second_release(watch: Watch, stored: Baseline, reading: Reading) -> tuple[str, str] | None:
    """The text then and now, in one form. None if they are not of the same page."""
    then, document = stored.text or "", reading.document
    if texts := _as_json(then, reading):
        return texts
    was_not_sent_on = stored.version and not has_moved(watch.url, stored.version.url)
    is_sent_on = was_not_sent_on and has_moved(watch.url, reading.url)
    if is_sent_on and len(then) < STUB_CHARACTERS and not watch.part():
        return None  # It was a stub, which is now followed.
    now = _bare_text(watch, document) if document and not watch.target else None
    if now is None and reading.part:
        now = text_of(reading.part, is_bare=True)
    if now is not None and reading.part and document and document.kind == "xml":
        # Well-formed XML was not always read loosely.
        strict = text_of(reading.part, is_xml=True, is_bare=True)
        now = strict if _letters(strict) == _letters(then) else now
    return then, undecodable.without_marks(reading.text if now is None else now)


def _as_json(then: str, reading: Reading) -> tuple[str, str] | None:
    is_data = then[:1] in ("{", "[") and not reading.part
    data = json_data.parse(then) if is_data else msgspec.UNSET
    return None if data is msgspec.UNSET else (tidy(json_data.as_text(data)), reading.text)


def _bare_text(watch: Watch, document: Document) -> str | None:
    is_xml = document.kind == "xml"
    if document.kind != "html" and not watch.selector and not (is_xml and watch.ignore):
        return tidy(document.source)
    source = document.source
    if is_xml:  # Inside <math>, HTML takes <link> and <x/> as XML does.
        source = "<math>" + _CDATA.sub(lambda found: html.escape(found[1]), source)
    scene = of_tree(markup.parse(source), document.url)
    parts = scene.select(watch.selector) if watch.selector else [scene.top]
    scene.blank([at for it in watch.ignored() if it.selector for at in scene.select(it.selector)])
    return text_of(parts[0], is_xml, is_bare=True) if parts else None


def _has_same_bytes(
    watch: Watch, stored: Baseline, reading: Reading, response: httpx2.Response | None
) -> bool:
    """Undecodable bytes were known by the page's text in Latin-1."""
    if not (stored.bytes_digest and response) or stored.bytes_digest == reading.bytes_digest:
        return True
    content_type = response.headers.get("content-type", "")
    text = _bare_text(
        watch, classify(reading.url, content_type, response.content.decode("latin-1"))
    )
    digest = digest_of(response) if text is None else hashlib.sha256(text.encode()).hexdigest()
    return digest == stored.bytes_digest


def _first_release(
    job: CheckWatch, stored: str, reading: Reading, response: httpx2.Response | None
) -> tuple[str, str] | None:
    text, rendered = None, job.source.rendered
    if texts := _as_json(stored, reading):
        return texts
    if job.source.watch.target:
        text = _plain_text((reading.part and reading.part.html) or "", reading.url)
    elif response:
        text = _converted_text(job.source.watch, stored, response)
    elif rendered and rendered.unfiltered is not None:
        text = _plain_text(rendered.unfiltered, reading.url)
    # It took “Loading…” for the page, and saw no text in some elements.
    if text is None or PLACEHOLDER.fullmatch(stored) or (reading.text and not text):
        return None
    return stored, text


def _converted_text(watch: Watch, stored: str, response: httpx2.Response) -> str | None:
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
