"""The text that a watch compares, or the reason why the page at hand is not the watched one."""

import hashlib
import re
import zlib
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace

import httpx2
from selectolax.lexbor import LexborHTMLParser, LexborNode

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.jobs.watch import Rendered
from catcron.protocol.reasons import Why
from catcron.protocol.watch import Watch
from catcron.web import markup, walls
from catcron.web.documents import Document, classify, decode
from catcron.web.fetch import refusal
from catcron.web.hosts import has_moved
from catcron.web.visible import text_of, tidy

MAX_CHARACTERS = 500_000
PLACEHOLDER = re.compile(
    r"(now |page )?(loading( \w+)?|please wait|読み込み中|読込中|加载中|正在加载)"
    r"\s?(\.{2,}|…+|・・・)"
    r"|(you need to|please) enable javascript.{0,60}",
    re.IGNORECASE,
)
# These bytes stand for themselves in every encoding that extends ASCII.
_DELIMITER = "([<>\"'])"
_BYTES_MARK = re.compile("(?<=\ufffd)[\U00100000-\U0010ffff]{2}")
_FIRST_TAG = re.compile(r"\s*<(\w+)")
# What must be open around these, or the parser drops them.
_HOLDERS = {
    **dict.fromkeys(["td", "th"], "<table><tr>"),
    **dict.fromkeys(["tr", "thead", "tbody", "tfoot", "caption"], "<table>"),
}


@dataclass
class Reading:
    url: str
    title: str
    text: str
    _: KW_ONLY
    # For a feed: the title and link of each entry, by its key.
    entries: dict[str, tuple[str, str]] | None = None
    has_password_field: bool = False
    # Of the bytes behind the text's undecodable letters, which all look alike.
    bytes_digest: str | None = None
    # The document, if the text was selected from XML.
    xml: Document | None = None


def from_response(watch: Watch, response: httpx2.Response) -> Reading:
    url, status = str(response.url), response.status_code
    if response.headers.get("cf-mitigated") or response.headers.get("x-amzn-waf-action"):
        raise walls.robot_check(url, False)
    _check_address(watch, url, status, False)
    if not response.is_success:
        if "html" in response.headers.get("content-type", ""):
            tree = markup.parse(decode(response).source)
            _check_page(_top(tree), markup.title_of(tree), url, False)
        raise refusal(url, status)
    document = decode(response)
    if "\ufffd" in document.source and (document.kind != "feed" or watch.selector):
        document = replace(document, source=_with_bytes_marks(document.source, response.content))
    return from_document(watch, document)


def from_document(
    watch: Watch,
    document: Document,
    in_browser: bool = False,
    parse_xml: Callable[[str], LexborHTMLParser] = markup.parse_xml,
) -> Reading:
    url, is_html = document.url, document.kind == "html"
    if document.kind == "feed" and not watch.selector:
        return _from_feed(document)
    if not is_html and not watch.selector and not (watch.ignore and document.kind == "xml"):
        return _checked(watch, Reading(url, "", tidy(document.source)), in_browser)
    is_xml = document.kind in ("xml", "feed")
    tree = parse_xml(document.source) if is_xml else markup.parse(document.source)
    title, top = markup.title_of(tree), _top(tree)
    part = next(iter(markup.matches(tree, watch.selector)), None) if watch.selector else top
    if part is None or has_moved(watch.url, url):
        _check_page(top, title, url, in_browser)
    if part is None:
        raise _no_match(watch, top, in_browser)
    _drop_ignored(watch, tree, part)
    if is_xml:
        reading = Reading(url, title, text_of(part, is_xml=True), xml=document)
        return _checked(watch, reading, in_browser)
    return _from_part(watch, part, title, url, in_browser)


def from_browser(watch: Watch, rendered: Rendered) -> Reading:
    page = rendered.part or rendered.whole
    assert page
    url, status = page.url, page.status
    _check_address(watch, url, status, True)
    if rendered.whole and not rendered.whole.content_type:
        top = _top(markup.parse(rendered.whole.html))
        _check_page(top, page.title, url, True)
        if rendered.part is None and status < 400:
            raise _no_match(watch, top, True)
    if rendered.part and page.truncated:
        raise _too_long()
    # Sites that route in the page often serve it as 404.
    if status >= 400 and not (status == 404 and watch.selector and rendered.part):
        _check_page(_top(markup.parse(page.html)), page.title, url, True)
        raise refusal(url, status)
    if page.content_type:
        return from_document(watch, classify(url, page.content_type, page.html), True)
    first = _FIRST_TAG.match(page.html)
    tree = markup.parse(_HOLDERS.get(first[1] if first else "", "") + page.html)
    return _from_part(watch, _top(tree), page.title, url, True)


def _from_part(watch: Watch, part: LexborNode, title: str, url: str, in_browser: bool) -> Reading:
    text = text_of(part)
    if walls.is_robot_check(title, text):
        raise walls.robot_check(url, in_browser)
    has_field = walls.password_field(part) is not None
    if has_field and walls.is_sign_in_page(part, title) and not walls.is_sign_in_address(watch.url):
        raise walls.login_missing(url, in_browser)
    return _checked(watch, Reading(url, title, text, has_password_field=has_field), in_browser)


def _from_feed(document: Document) -> Reading:
    # Its parser is slow to import, and most watches are of pages.
    from catcron.web import feeds

    feed = feeds.read(document)
    text = "\n".join(entry.headline() for entry in feed.entries)
    entries = {entry.key: (entry.title, entry.link) for entry in feed.entries}
    return Reading(document.url, feed.title, clip(text, MAX_CHARACTERS), entries=entries)


def _with_bytes_marks(source: str, content: bytes) -> str:
    """Mark each stretch that could not be decoded with a checksum of its bytes, in private letters.

    The marks that reach the watched text are then those of the watched part alone.
    """
    texts, raws = re.split(_DELIMITER, source), re.split(_DELIMITER.encode(), content)
    if len(texts) != len(raws):
        raws = [b"%d" % zlib.crc32(content)] * len(texts)
    for index, raw in enumerate(raws):
        if "\ufffd" in texts[index]:
            halves = divmod(zlib.crc32(b"".join(raw.split())), 0x10000)
            mark = "".join(chr(0x100000 + half) for half in halves)
            texts[index] = texts[index].replace("\ufffd", f"\ufffd{mark}", 1)
    return "".join(texts)


def _checked(watch: Watch, reading: Reading, in_browser: bool) -> Reading:
    if marks := "".join(_BYTES_MARK.findall(reading.text)):
        reading.bytes_digest = hashlib.sha256(marks.encode()).hexdigest()
    reading.title, reading.text = (_BYTES_MARK.sub("", it) for it in (reading.title, reading.text))
    if len(reading.text) > MAX_CHARACTERS:
        raise _too_long()
    cure = Why.setDelay() if in_browser else Why.mayNeedJavaScript()
    # Either would count as unchanged for ever. An empty element may be news.
    if not reading.text and not watch.selector:
        raise Why.noText.error(cure)
    if PLACEHOLDER.fullmatch(reading.text):
        raise Why.tooLittleText.error(reading.text, cure)
    return reading


def _check_address(watch: Watch, url: str, status: int, in_browser: bool) -> None:
    was_sent_on = walls.is_sign_in_address(url) and not walls.is_sign_in_address(watch.url)
    if status == 401 or was_sent_on:
        raise walls.login_missing(url, in_browser)


def _check_page(top: LexborNode, title: str, url: str, in_browser: bool) -> None:
    if walls.is_robot_check(title, text_of(top)):
        raise walls.robot_check(url, in_browser)
    if walls.is_sign_in_page(top, title):
        raise walls.login_missing(url, in_browser)


def _drop_ignored(watch: Watch, tree: LexborHTMLParser, part: LexborNode) -> None:
    around = {node.mem_id for node in (part, *markup.ancestors(part))}
    ignored = [
        (selector, found)
        for selector in watch.ignore or []
        for found in markup.matches(tree, selector, "ignore")
    ]
    for selector, found in ignored:
        if found.mem_id in around:
            raise Why.ignoresAll.error(selector, at="ignore")
        found.remove(recursive=False)


def _top(tree: LexborHTMLParser) -> LexborNode:
    top = tree.body or tree.root
    assert top
    return top


def _no_match(watch: Watch, top: LexborNode, in_browser: bool) -> CatcronError:
    why = Why.noMatch if in_browser else Why.noMatchFetched
    why = Why.noMatchSignIn if walls.password_field(top) else why
    return why.error(watch.selector or "", at="selector")


def _too_long() -> CatcronError:
    return Why.pageTooLong.error(MAX_CHARACTERS)
