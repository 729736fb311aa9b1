"""What is stored of a read, for the next to be compared with."""

import hashlib
from contextlib import suppress
from email.utils import parsedate_to_datetime

import httpx2
import msgspec

from catcron.protocol.jobs.watch import BASELINE_MARK, FORM
from catcron.protocol.structs import Data
from catcron.protocol.targets import Learned
from catcron.watch.reading import Item, Memory, Reading

# Some servers answer "not modified" wrongly, so the whole page is fetched this often.
TRUST_MS = 24 * 3_600_000


class Version(Data):
    """Tells that a fetched page is the same as last time, without parsing it."""

    url: str
    digest: str
    # The headers of a conditional request.
    conditions: dict[str, str]
    trusted_until: int

    def holds_for(self, response: httpx2.Response) -> bool:
        if str(response.url) != self.url:
            return False
        if response.status_code == httpx2.codes.NOT_MODIFIED:
            return bool(self.conditions)
        is_same = response.is_success and digest_of(response) == self.digest
        # A first set of conditions is worth storing, even with the same bytes.
        return is_same and bool(self.conditions or not _conditions(response))


class Baseline(Data):
    # None until the first read.
    text: str | None = None
    value: int | float | None = None
    currency: str | None = None
    # Those that are there, and those that have left.
    items: list[Item] | None = None
    former_items: list[Item] = []
    is_feed: bool = False
    is_page: bool = False
    selects_items: bool = False
    has_password_field: bool = False
    bytes_digest: str | None = None
    markup_digest: str | None = None
    # The page's requests that failed even so. None if that is not known.
    usual_failures: list[str] | None = None
    version: Version | None = None
    form: int = 0
    # Release 0.1.0 kept a digest for each entry of a feed.
    entries: list[str] | None = None

    def as_stored(self) -> str:
        return BASELINE_MARK + msgspec.json.encode(self).decode()

    def memory(self, learned: Learned) -> Memory:
        text = self.text or " ".join(each.text for each in self.items or [])
        return Memory(learned, self.selects_items, text, self.markup_digest)

    def number(self) -> dict[str, object] | None:
        """As a run's data."""
        return None if self.value is None else {"value": self.value, "text": self.text}


def baseline_of(reading: Reading) -> Baseline:
    is_html = reading.document is None or reading.document.kind == "html"
    baseline = Baseline(
        "" if reading.items is not None else reading.text,
        items=reading.items,
        is_feed=reading.entries is not None,
        is_page=is_html and reading.entries is None,
        selects_items=reading.memory.selects_items,
        has_password_field=reading.has_password_field,
        bytes_digest=reading.bytes_digest,
        markup_digest=reading.memory.markup_digest,
        form=FORM,
    )
    if reading.figure:
        baseline.value, baseline.text, baseline.currency = reading.figure
    return baseline


def version_of(response: httpx2.Response, now: int) -> Version:
    return Version(str(response.url), digest_of(response), _conditions(response), now + TRUST_MS)


def digest_of(response: httpx2.Response) -> str:
    content_type = response.headers.get("content-type", "")
    return hashlib.sha256(f"{content_type}\n".encode() + response.content).hexdigest()


def _conditions(response: httpx2.Response) -> dict[str, str]:
    headers, conditions = response.headers, {}
    if (etag := headers.get("etag", "")) and etag.isascii():
        conditions["If-None-Match"] = etag
    with suppress(KeyError, ValueError, TypeError):
        # The page may change again within the second in which it was sent, and keep its time.
        modified = headers["last-modified"]
        if parsedate_to_datetime(modified) < parsedate_to_datetime(headers["date"]):
            conditions["If-Modified-Since"] = modified
    return conditions
