"""The entries of an RSS, Atom or JSON feed."""

import html
import io
from dataclasses import dataclass
from typing import Any

import feedparser
import msgspec

from catcron.protocol.addresses import shown_address
from catcron.protocol.errors import CatcronError, clip
from catcron.web import markup
from catcron.web.documents import Document
from catcron.web.visible import text_of

SUMMARY_CHARACTERS = 1000


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    link: str
    date: str
    summary: str
    # As the feed has it, which may be relative.
    written_link: str

    @property
    def name(self) -> str:
        return self.title or clip(self.summary, 200)

    def headline(self) -> str:
        return f"{self.name}\n{self.link}".strip()

    def in_full(self) -> str:
        return "\n".join(filter(None, [self.headline(), self.date, self.title and self.summary]))


@dataclass(frozen=True)
class Feed:
    title: str
    entries: list[Entry]


class _JsonItem(msgspec.Struct):
    id: str | int | None = None
    url: str | None = None
    external_url: str | None = None
    title: str | None = None
    summary: str | None = None
    content_text: str | None = None
    content_html: str | None = None
    date_published: str | None = None


class _JsonFeed(msgspec.Struct):
    """feedparser does not read these."""

    version: str
    items: list[_JsonItem]
    title: str = ""


def read(document: Document) -> Feed | None:
    """None if it is no feed."""
    if document.source.lstrip().startswith("{"):
        return _read_json(document)
    # As a stream, because the parser would open a string that is an address or a path.
    parsed = feedparser.parse(
        io.BytesIO(document.source.encode()),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not parsed.get("version"):
        return None
    if parsed.bozo and not parsed.entries and not parsed.feed.get("title"):
        raise CatcronError(
            "parseError", f"{shown_address(document.url)} is a feed that cannot be read"
        )
    entries = [_from_parsed(each, document.url) for each in parsed.entries]
    return Feed(_field(parsed.feed, "title"), entries)


def _from_parsed(entry: Any, feed_url: str) -> Entry:
    enclosures = (each for each in entry.get("links", []) if each.get("rel") == "enclosure")
    link = entry.get("link") or next((each.get("href") for each in enclosures), None) or ""
    date = entry.get("published") or dict(entry).get("updated", "")
    texts = _field(entry, "title"), _field(entry, "summary")
    return _entry(feed_url, entry.get("id", ""), link, date, *texts)


def _read_json(document: Document) -> Feed | None:
    try:
        feed = msgspec.json.decode(document.source, type=_JsonFeed)
    except msgspec.DecodeError:
        return None
    entries = [
        _entry(
            document.url,
            str(each.id or ""),
            each.url or each.external_url or "",
            each.date_published or "",
            _one_line(each.title or ""),
            _one_line(each.summary or each.content_text or _from_html(each.content_html or "")),
        )
        for each in feed.items
    ]
    return Feed(feed.title, entries) if "jsonfeed.org" in feed.version else None


def _entry(feed_url: str, own_id: str, link: str, date: str, title: str, summary: str) -> Entry:
    address = link and feedparser.urls.make_safe_absolute_uri(feed_url, link)
    return Entry(own_id, title, address, date, clip(summary, SUMMARY_CHARACTERS), link)


def _field(element: Any, name: str) -> str:
    value: str = element.get(name, "")
    is_html = "html" in element.get(f"{name}_detail", {}).get("type", "html")
    return _one_line(_from_html(value) if is_html else value)


def _from_html(value: str) -> str:
    body = markup.parse(value).body if "<" in value else None
    return text_of(body, is_bare=True) if body else html.unescape(value)


def _one_line(text: str) -> str:
    return " ".join(text.split())
