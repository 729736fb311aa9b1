"""What a response holds, as text."""

import io
import re
from dataclasses import dataclass
from typing import Literal

import httpx2
from w3lib.encoding import html_to_unicode

from catcron.protocol.addresses import shown_address
from catcron.protocol.browser.tabs import RawFile
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.reasons import Why

Kind = Literal["html", "xml", "text"]

_HTML_TYPES = ("text/html", "application/xhtml+xml", "")
_TEXT_TYPE = re.compile(r"text/.*|.*[/+-](json|xml|yaml|javascript)")
_UNKNOWN_TYPE = re.compile(r".*/(octet-stream|unknown)")
_CONTROL_CODE = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)
# Feeds are served under every type. This only spares pages the feed parser, which decides.
_OPENING = re.compile(
    r"<(?:((?:\w+:)?(?:rss|feed|RDF))|html|body|script)[\s>]|(jsonfeed\.org)", re.IGNORECASE
)


@dataclass(frozen=True)
class Document:
    url: str
    kind: Kind
    source: str

    @property
    def may_be_feed(self) -> bool:
        found = _OPENING.search(_COMMENT.sub("", self.source[:20_000]))
        return bool(found and found.lastindex)


def as_response(file: RawFile) -> httpx2.Response:
    """Of a file that the browser has fetched."""
    headers, request = {"content-type": file.content_type}, httpx2.Request("GET", file.url)
    return httpx2.Response(200, headers=headers, content=file.body, request=request)


def decode(response: httpx2.Response) -> Document:
    url, content_type = str(response.url), response.headers.get("content-type", "")
    if response.content.startswith(b"%PDF-"):
        return Document(url, "text", _pdf_text(url, response.content))
    _, source = html_to_unicode(content_type, response.content, url=url)
    return classify(url, content_type, source)


def classify(url: str, content_type: str, source: str) -> Document:
    media = content_type.partition(";")[0].strip().lower()
    document = Document(url, "xml", source)
    if media not in _HTML_TYPES and not _TEXT_TYPE.fullmatch(media):
        is_text = _UNKNOWN_TYPE.fullmatch(media) and not _CONTROL_CODE.search(source, 0, 2000)
        if not is_text and not document.may_be_feed:
            message = f"{shown_address(url)} is {clip(media)}, which is not text"
            raise CatcronError("invalidParams", message)
    starts_as_xml = source[:200].lstrip().startswith(("<?xml", "<rss", "<feed"))
    if (starts_as_xml and document.may_be_feed) or (media.endswith("xml") and "html" not in media):
        return document
    return Document(url, "html" if media in _HTML_TYPES else "text", source)


def _pdf_text(url: str, content: bytes) -> str:
    import pypdf  # It is slow to import.

    try:
        pages = pypdf.PdfReader(io.BytesIO(content)).pages
        text = "\n".join(page.extract_text() for page in pages)
    except Exception as error:  # A damaged file raises errors of many kinds.
        raise Why.unreadablePdf.error(shown_address(url), clip(str(error))) from None
    if not text.strip():
        raise Why.pdfWithoutText.error(shown_address(url))
    return text.encode(errors="replace").decode()
