"""The stored baseline, and what is new in a reading that is compared with it."""

import hashlib
from contextlib import suppress
from email.utils import parsedate_to_datetime

import httpx2
import msgspec

from catcron.protocol.jobs.watch import BASELINE_MARK, News
from catcron.protocol.reasons import Why
from catcron.protocol.structs import Data
from catcron.watch import report
from catcron.watch.extract import Reading
from catcron.web import walls

# An entry that leaves a feed and comes back is not new, until this many have come since.
ENTRIES_REMEMBERED = 2000
# Raise this when the same page would give another baseline, and teach `upgrade` the old way.
FORM = 1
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
    text: str
    entries: list[str] | None = None
    has_password_field: bool = False
    bytes_digest: str | None = None
    version: Version | None = None
    form: int = 0

    def as_stored(self) -> str:
        return BASELINE_MARK + msgspec.json.encode(self).decode()


def baseline_of(reading: Reading, before: Baseline | None, version: Version | None) -> Baseline:
    baseline = Baseline(
        reading.text,
        has_password_field=reading.has_password_field,
        bytes_digest=reading.bytes_digest,
        version=version,
        form=FORM,
    )
    if reading.entries is not None:
        keys = dict.fromkeys([*reading.entries, *((before and before.entries) or [])])
        baseline.text = ""
        baseline.entries = list(keys)[: len(reading.entries) + ENTRIES_REMEMBERED]
    return baseline


def news_since(before: Baseline, reading: Reading, url: str, in_browser: bool) -> News | None:
    if before.entries is not None:
        if reading.entries is None:
            raise Why.noLongerFeed.error()
        seen = set(before.entries)
        new = [entry for key, entry in reading.entries.items() if key not in seen]
        return report.of_entries(url, new, reading.text) if new else None
    if before.text == reading.text:
        is_same = before.bytes_digest == reading.bytes_digest
        return None if is_same else report.of_unreadable_letters(url, reading.text)
    # A sign-in form has come, and most of the text has gone.
    if reading.has_password_field and not before.has_password_field:
        lines = set(before.text.splitlines())
        if len(lines.intersection(reading.text.splitlines())) < len(lines) / 2:
            raise walls.login_missing(reading.url, in_browser)
    return report.of_text(url, before.text, reading.text)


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
