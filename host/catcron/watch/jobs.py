"""A worker's side of a watch: read the page, and compare it with the baseline."""

import httpx2
import msgspec

from catcron.protocol.addresses import hide_addresses
from catcron.protocol.errors import CatcronError
from catcron.protocol.failures import Excused, TransientError
from catcron.protocol.jobs.watch import (
    CheckWatch,
    Finding,
    PrepareWatch,
    PreviewResult,
    PreviewWatch,
    ReadFailure,
    WatchSource,
    is_bare_text,
)
from catcron.protocol.reasons import map_text, words_of
from catcron.protocol.watch import Preview
from catcron.rpc.client import Client
from catcron.watch import report
from catcron.watch.compare import FORM, Baseline, Version, baseline_of, news_since, version_of
from catcron.watch.extract import from_browser, from_response
from catcron.web.fetch import SECONDS, Reach, fetch_any


def prepare(job: PrepareWatch, engine: Client) -> None:
    """Importing this module has done it."""


def preview(job: PreviewWatch, engine: Client) -> PreviewResult:
    if job.source.rendered:
        reading = from_browser(job.source.watch, job.source.rendered)
    else:
        reading = from_response(job.source.watch, _fetch(job.source, None))
    shown = Preview(reading.url, reading.title, reading.text)
    return PreviewResult(shown, is_feed=reading.entries is not None)


def check(job: CheckWatch, engine: Client) -> Finding:
    try:
        return _check(job.source, job.baseline, job.now)
    except CatcronError as error:
        failure = ReadFailure(
            map_text(words_of(error), hide_addresses),
            is_transient=isinstance(error, TransientError),
            is_excused=isinstance(error, Excused),
        )
        return Finding(failure=failure)


def _check(source: WatchSource, stored: str | None, now: int) -> Finding:
    watch, before = source.watch, None
    if stored is not None and not is_bare_text(stored):
        before = msgspec.json.decode(stored, type=Baseline)
    if source.rendered:
        reading, response = from_browser(watch, source.rendered), None
    else:
        known = before.version if before else None
        trusted = known if known and now < known.trusted_until else None
        response = _fetch(source, trusted)
        if trusted and trusted.holds_for(response):
            return Finding()
        reading = from_response(watch, response)
    version = version_of(response, now) if response else None
    baseline = baseline_of(reading, before, version).as_stored()
    if stored is not None and (before is None or before.form < FORM):
        # Needed once for each watch of an earlier release, and slow to import.
        from catcron.watch import upgrade

        before, reading = upgrade.comparable(source, before or stored, reading, response)
    if before is None:
        return Finding(baseline, is_first=True, news=report.of_first_look(watch.url, reading.text))
    return Finding(baseline, news=news_since(before, reading, watch.url, bool(source.rendered)))


def _fetch(source: WatchSource, known: Version | None) -> httpx2.Response:
    reach = Reach(source.only_hosts, source.private_hosts)
    conditions = {known.url: known.conditions} if known else {}
    return fetch_any(source.watch.url, reach, SECONDS, lambda url: conditions.get(url, {}))
