"""A worker's side of a watch: read the page, and compare it with the baseline."""

import hashlib
from email.utils import parsedate_to_datetime

import httpx2
import msgspec

from catcron.protocol.addresses import hide_addresses
from catcron.protocol.errors import CatcronError
from catcron.protocol.failures import Excused, TransientError
from catcron.protocol.structs import Data
from catcron.protocol.watch import Preview, Watch
from catcron.protocol.watch_jobs import (
    BASELINE_MARK,
    CheckWatch,
    Finding,
    News,
    PreviewResult,
    PreviewWatch,
    ReadFailure,
    WatchSource,
    is_bare_text,
)
from catcron.rpc.client import Client
from catcron.watch import report
from catcron.watch.extract import (
    PLACEHOLDER,
    Reading,
    from_browser,
    from_document,
    from_response,
)
from catcron.web import walls
from catcron.web.documents import classify
from catcron.web.fetch import SECONDS, Reach, fetch_any

# An entry that leaves a feed and comes back is not new, until this many have come since.
ENTRIES_REMEMBERED = 2000
# Some servers answer "not modified" wrongly, so the whole page is fetched this often.
TRUST_MS = 24 * 3_600_000


class Version(Data):
    """What tells, with no parsing, that a fetched page is the same."""

    url: str
    digest: str
    conditions: dict[str, str]
    trusted_until: int


class Baseline(Data):
    text: str
    entries: list[str] | None = None
    has_password_field: bool = False
    # Of the bytes behind a text with undecodable letters, which all look alike.
    bytes_digest: str | None = None
    version: Version | None = None


def preview(job: PreviewWatch, engine: Client) -> PreviewResult:
    watch, rendered = job.source.watch, job.source.rendered
    reading = (
        from_browser(watch, rendered)
        if rendered
        else from_response(watch, _fetch(job.source, None))
    )
    return PreviewResult(
        Preview(reading.url, reading.title, reading.text), reading.entries is not None
    )


def look(job: CheckWatch, engine: Client) -> Finding:
    try:
        return _look(job)
    except CatcronError as error:
        kinds = isinstance(error, TransientError), isinstance(error, Excused)
        return Finding(failure=ReadFailure(hide_addresses(str(error)), *kinds))


def _look(job: CheckWatch) -> Finding:
    watch, stored, before = job.source.watch, job.baseline, None
    if stored is not None and not is_bare_text(stored):
        before = msgspec.json.decode(stored, type=Baseline)
    known = before.version if before and before.version else None
    known = known if known and job.now < known.trusted_until else None
    if rendered := job.source.rendered:
        reading, response = from_browser(watch, rendered), None
    else:
        response = _fetch(job.source, known)
        if known and _is_same(known, response):
            return Finding()
        reading = from_response(watch, response)
    now = _baseline_of(watch, reading, before, response, job.now)
    encoded = BASELINE_MARK + msgspec.json.encode(now).decode()
    if before:
        return Finding(encoded, news=_compare(job.source, before, now, reading))
    if stored is not None:
        return _upgrade(job.source, stored, reading, response, encoded)
    return Finding(encoded, True, report.of_first_look(watch.url, reading.text))


def _compare(source: WatchSource, before: Baseline, now: Baseline, reading: Reading) -> News | None:
    url = source.watch.url
    if before.entries is not None and reading.entries is not None:
        return _new_entries(url, set(before.entries), reading)
    if before.entries is not None:
        raise CatcronError("notFound", "the address no longer gives a feed")
    if before.text == now.text:
        is_same = before.bytes_digest == now.bytes_digest
        return None if is_same else report.of_unreadable_letters(url, now.text)
    if now.has_password_field and not before.has_password_field:
        lines = set(before.text.splitlines())
        if len(lines.intersection(now.text.splitlines())) < len(lines) / 2:
            raise walls.login_missing(reading.url, source.rendered is not None)
    return report.of_text(url, before.text, now.text)


def _new_entries(url: str, seen: set[str], reading: Reading) -> News | None:
    new = [entry for key, entry in (reading.entries or {}).items() if key not in seen]
    return report.of_entries(url, new, reading.text) if new else None


def _upgrade(
    source: WatchSource,
    stored: str,
    reading: Reading,
    response: httpx2.Response | None,
    encoded: str,
) -> Finding:
    # Needed once for each such watch, and slow to import.
    from catcron.watch import upgrade

    watch, text = source.watch, None
    if reading.entries is not None:
        if feed := upgrade.as_feed(watch, stored):
            return Finding(encoded, news=_new_entries(watch.url, set(feed.entries or ()), reading))
    elif response:
        text = upgrade.comparable(watch, stored, response)
    elif source.rendered and source.rendered.unfiltered is not None:
        text = upgrade.plain_text(source.rendered.unfiltered, reading.url)
    # That release took “Loading…” for the page, and saw no text in some elements.
    if text is None or PLACEHOLDER.fullmatch(stored) or (reading.text and not text):
        return Finding(encoded, True, report.of_first_look(watch.url, reading.text))
    news = None if text == stored else report.of_text(watch.url, stored, text)
    return Finding(encoded, news=news)


def _baseline_of(
    watch: Watch,
    reading: Reading,
    before: Baseline | None,
    response: httpx2.Response | None,
    now: int,
) -> Baseline:
    baseline = Baseline(reading.text, has_password_field=reading.has_password_field)
    if reading.entries is not None:
        keys = dict.fromkeys([*reading.entries, *((before and before.entries) or [])])
        baseline.text, baseline.entries = (
            "",
            list(keys)[: len(reading.entries) + ENTRIES_REMEMBERED],
        )
    if response:
        conditions = _conditions(response)
        baseline.version = Version(reading.url, _digest(response), conditions, now + TRUST_MS)
        if "\ufffd" in baseline.text:
            baseline.bytes_digest = _bytes_digest(watch, response)
    return baseline


def _fetch(source: WatchSource, known: Version | None) -> httpx2.Response:
    reach = Reach(source.only_hosts, source.private_hosts)
    conditions = {known.url: known.conditions} if known else {}
    return fetch_any(source.watch.url, reach, SECONDS, lambda url: conditions.get(url, {}))


def _is_same(known: Version, response: httpx2.Response) -> bool:
    if str(response.url) != known.url:
        return False
    if response.status_code == httpx2.codes.NOT_MODIFIED:
        return bool(known.conditions)
    # New conditions are worth storing, even with the same bytes.
    is_same = _digest(response) == known.digest
    return response.is_success and is_same and bool(known.conditions) >= bool(_conditions(response))


def _digest(response: httpx2.Response) -> str:
    content_type = response.headers.get("content-type", "")
    return hashlib.sha256(f"{content_type}\n".encode() + response.content).hexdigest()


def _conditions(response: httpx2.Response) -> dict[str, str]:
    headers, conditions = response.headers, {}
    if (etag := headers.get("etag", "")) and etag.isascii():
        conditions["If-None-Match"] = etag
    try:
        # The page may change again within the second in which it was sent, and keep its time.
        modified = headers["last-modified"]
        if parsedate_to_datetime(modified) < parsedate_to_datetime(headers["date"]):
            conditions["If-Modified-Since"] = modified
    except (KeyError, ValueError, TypeError):
        pass
    return conditions


def _bytes_digest(watch: Watch, response: httpx2.Response) -> str | None:
    """Latin-1 has a letter for every byte, so no two byte strings read alike in it."""
    content_type = response.headers.get("content-type", "")
    document = classify(str(response.url), content_type, response.content.decode("latin-1"))
    try:
        return hashlib.sha256(from_document(watch, document).text.encode()).hexdigest()
    except CatcronError:
        return _digest(response)
