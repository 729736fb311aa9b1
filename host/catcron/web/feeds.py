"""The entries of an RSS or Atom feed."""

import hashlib
import html
import io
from dataclasses import dataclass
from typing import Any

import feedparser

from catcron.protocol.addresses import shown_address
from catcron.protocol.errors import CatcronError, clip
from catcron.web import markup
from catcron.web.documents import Document
from catcron.web.visible import text_of

SUMMARY_CHARACTERS = 1000


@dataclass(frozen=True)
class Entry:
    # The same for as long as the entry is in the feed.
    key: str
    title: str
    link: str
    date: str
    summary: str

    def headline(self) -> str:
        return f"{self.title}\n{self.link}".strip()

    def in_full(self) -> str:
        return "\n".join(filter(None, [self.headline(), self.date, self.summary]))


@dataclass(frozen=True)
class Feed:
    title: str
    entries: list[Entry]


def read(document: Document) -> Feed:
    # As a stream, because the parser would open a string that is an address or a path.
    parsed = feedparser.parse(
        io.BytesIO(document.source.encode()),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if parsed.bozo and not parsed.entries:
        raise CatcronError(
            "parseError", f"{shown_address(document.url)} is a feed that cannot be read"
        )
    entries = [_entry(each, document.url) for each in parsed.entries]
    return Feed(_plain(parsed.feed, "title"), entries)


def _entry(entry: Any, feed_url: str) -> Entry:
    title, summary = _plain(entry, "title"), clip(_plain(entry, "summary"), SUMMARY_CHARACTERS)
    link = entry.get("link") or next((each.get("href") for each in entry.enclosures), None) or ""
    # Some feeds give all their entries one link, and no id.
    identity = entry.get("id") or f"{link} {title or summary}"
    key = hashlib.sha256(identity.encode()).hexdigest()[:16]
    date = entry.get("published") or dict(entry).get("updated", "")
    address = link and feedparser.urls.make_safe_absolute_uri(feed_url, link)
    return Entry(key, title or clip(summary, 200), address, date, summary if title else "")


def _plain(element: Any, name: str) -> str:
    value: str = element.get(name, "")
    if "html" in element.get(f"{name}_detail", {}).get("type", "html"):
        body = markup.parse(value).body if "<" in value else None
        value = text_of(body) if body else html.unescape(value)
    return " ".join(value.split())
