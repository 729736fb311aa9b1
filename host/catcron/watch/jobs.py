"""A worker's side of a watch: read the page, and compare it with the baseline."""

import gc
import threading

import httpx2
import msgspec

from catcron.protocol.addresses import hide_addresses
from catcron.protocol.errors import CatcronError
from catcron.protocol.failures import Excused, TransientError
from catcron.protocol.jobs.watch import (
    FORM,
    CheckWatch,
    DescribePick,
    Finding,
    PrepareWatch,
    PreviewResult,
    PreviewWatch,
    ReadFailure,
    Rendered,
    WatchSource,
    is_bare_text,
)
from catcron.protocol.reasons import map_text, words_of
from catcron.protocol.watch import Preview, Proposal, Watch
from catcron.rpc.client import Client
from catcron.targets.scene import Lost
from catcron.watch import failed_requests
from catcron.watch.baseline import Baseline, Version, baseline_of, version_of
from catcron.watch.compare import compare, first_data
from catcron.watch.reading import Memory, Reading
from catcron.watch.sources import from_browser, from_response
from catcron.web.fetch import SECONDS, Reach, fetch_any

# Many fetch at a time, but each page that is being parsed takes much memory.
_parsing = threading.Semaphore(3)


def prepare(job: PrepareWatch, engine: Client) -> None:
    """Importing this module has done most of it."""
    # Indexing a page makes many objects and no garbage, and collecting would double its cost.
    gc.set_threshold(20_000)


def describe(job: DescribePick, engine: Client) -> Proposal:
    from catcron.watch import picks

    return picks.propose(job)


def preview(job: PreviewWatch, engine: Client) -> PreviewResult:
    from catcron.watch import picks

    source = job.source
    reading = _read(source.watch, source.rendered or _fetch(source, None), Memory())
    baseline = baseline_of(reading)
    data, digest = first_data(source.watch, baseline), picks.digest(reading.text)
    shown = Preview(reading.url, reading.title, baseline.text or reading.text, data, digest)
    return PreviewResult(
        shown, not baseline.is_page, bool(source.rendered and source.rendered.load.is_personal)
    )


def check(job: CheckWatch, engine: Client) -> Finding:
    try:
        return _check(job)
    except CatcronError as error:
        failure = ReadFailure(
            map_text(words_of(error), hide_addresses),
            is_transient=isinstance(error, TransientError),
            is_excused=isinstance(error, Excused),
            doubt=error.doubt if isinstance(error, Lost) else None,
        )
        return Finding(failure=failure)


def _check(job: CheckWatch) -> Finding:
    source, stored, response = job.source, Baseline(job.baseline), None
    if job.baseline is not None and not is_bare_text(job.baseline):
        stored = msgspec.json.decode(job.baseline, type=Baseline)
    if not source.rendered:
        known = stored.version if stored.form == FORM else None
        trusted = known if known and job.now < known.trusted_until else None
        response = _fetch(source, trusted)
        if trusted and trusted.holds_for(response):
            return Finding(data=stored.number())
    with _parsing:
        return _compare(job, stored, response)


def _compare(job: CheckWatch, stored: Baseline, response: httpx2.Response | None) -> Finding:
    source = job.source

    def read(watch: Watch) -> Reading:
        try:
            return _read(watch, source.rendered or response, stored.memory(job.learned))
        except CatcronError:
            _check_requests(source, stored, "")
            raise

    if stored.text is None or stored.form == FORM:
        now = baseline_of(reading := read(source.watch))
        before = None if stored.text is None else stored
        finding = compare(source.watch, before, now, reading, bool(source.rendered))
    else:
        # Needed once for each watch of an earlier release, and slow to import.
        from catcron.watch import upgrade

        finding, now, reading = upgrade.compare_once(job, stored, response, read)
    if source.rendered:
        if finding.news or finding.held_back or now.items != stored.items:
            _check_requests(source, stored, reading.text)
        now.usual_failures = failed_requests.names(source.rendered.load)
    now.version = version_of(response, job.now) if response else None
    finding.baseline, finding.learned = now.as_stored(), reading.memory.learned
    return finding


def _check_requests(source: WatchSource, stored: Baseline, text: str) -> None:
    if source.rendered:
        before = stored.memory({}).last_text
        load, usual = source.rendered.load, stored.usual_failures
        failed_requests.check(load, source.watch.url, usual, before, text)


def _read(watch: Watch, got: Rendered | httpx2.Response | None, memory: Memory) -> Reading:
    assert got
    if isinstance(got, Rendered):
        return from_browser(watch, got, memory)
    return from_response(watch, got, memory)


def _fetch(source: WatchSource, known: Version | None) -> httpx2.Response:
    reach = Reach(source.only_hosts, source.private_hosts)
    conditions = {known.url: known.conditions} if known else {}
    return fetch_any(source.watch.url, reach, SECONDS, lambda url: conditions.get(url, {}))
