"""What a response holds, as text."""

import re
from dataclasses import dataclass
from typing import Literal

import httpx2
from w3lib.encoding import html_to_unicode

from catcron.protocol.addresses import shown_address
from catcron.protocol.errors import CatcronError, clip

Kind = Literal["html", "feed", "xml", "text"]

_HTML_TYPES = ("text/html", "application/xhtml+xml", "")
_TEXT_TYPE = re.compile(r"text/.*|.*[/+](json|xml|yaml|javascript)")
# Feeds are served under every type, so one is known by its root element.
_FEED = re.compile(
    r"(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>)*+"
    r"<(?:rss|(?:\w+:)?feed|rdf:RDF(?=[^>]*/rss/))[\s>]",
    re.DOTALL,
)


@dataclass(frozen=True)
class Document:
    url: str
    kind: Kind
    source: str


def decode(response: httpx2.Response) -> Document:
    url, content_type = str(response.url), response.headers.get("content-type", "")
    _, source = html_to_unicode(content_type, response.content, url=url)
    return classify(url, content_type, source)


def classify(url: str, content_type: str, source: str) -> Document:
    media = content_type.partition(";")[0].strip().lower()
    if _FEED.match(source[:10_000]):
        return Document(url, "feed", source)
    if media in _HTML_TYPES:
        return Document(url, "html", source)
    if not _TEXT_TYPE.fullmatch(media):
        raise CatcronError(
            "invalidParams", f"{shown_address(url)} is {clip(media)}, which is not text"
        )
    return Document(url, "xml" if media.endswith("xml") else "text", source)
