"""What the engine and a worker say about a watch."""

from typing import Any

import msgspec

from catcron.protocol.browser.tabs import Load, RawFile, ShownHtml
from catcron.protocol.jobs.base import Preparation
from catcron.protocol.reasons import Words
from catcron.protocol.structs import Data, Request
from catcron.protocol.targets import Doubt, Learned
from catcron.protocol.watch import Change, Preview, Proposal, ReadAs, ShownChange, Watch

# A stored baseline is this, and then JSON. The first release stored bare text, which never starts
# with white space.
BASELINE_MARK = "\n"
# Raise this when the same page would give another baseline, and teach `upgrade` the old way.
FORM = 2
_OF_THE_OLD_PART = ("version", "usualFailures", "selectsItems")


def is_bare_text(baseline: str | None) -> bool:
    return baseline is not None and not baseline.startswith(BASELINE_MARK)


def _fields(baseline: str | None) -> dict[str, msgspec.Raw]:
    if baseline is None or is_bare_text(baseline):
        return {}
    return msgspec.json.decode(baseline, type=dict[str, msgspec.Raw])


def _stored(fields: dict[str, msgspec.Raw]) -> str:
    return BASELINE_MARK + msgspec.json.encode(fields).decode()


def is_of_earlier_release(baseline: str | None) -> bool:
    fields = _fields(baseline)
    return "text" in fields and bytes(fields.get("form", b"")) != b"%d" % FORM


def may_be_file(baseline: str | None) -> bool:
    """Unless its last read has shown it to be a page."""
    return "isPage" not in _fields(baseline)


def for_another_part(baseline: str | None) -> str | None:
    """What outlasts picking the part again: the value, but nothing that spares or stops a read."""
    kept = {name: it for name, it in _fields(baseline).items() if name not in _OF_THE_OLD_PART}
    return _stored(kept) if kept else baseline


class Rendered(Data):
    """A page as the browser drew it, or a file that it fetched."""

    load: Load
    # The body, or just the element that `only_selector` names. None if that matches nothing.
    part: ShownHtml | None = None
    # The start of the whole page, where it may be some other page than the one asked for.
    whole: ShownHtml | None = None
    file: RawFile | None = None
    # The part with all that is hidden or ignored, to compare with a baseline of bare text.
    unfiltered: str | None = None


class WatchSource(Data):
    watch: Watch
    # Without this, the worker fetches the page, within these limits.
    rendered: Rendered | None
    only_hosts: list[str]
    private_hosts: list[str]


class News(Data):
    """One change, in the form that each of its readers takes."""

    change: Change
    gist: str
    report: str
    shown: ShownChange | None


class ReadFailure(Data):
    """Why a page could not be read."""

    message: Words
    is_transient: bool
    is_excused: bool
    # If the part was not found.
    doubt: Doubt | None = None


class Finding(Data):
    # To store if the run goes well. None keeps the one that is stored.
    baseline: str | None = None
    # There was nothing to compare with, and the news is the whole text.
    is_first: bool = False
    news: News | None = None
    # Why there is none, if the part is not simply unchanged.
    held_back: Words | None = None
    data: Any = None
    # None if the page was not parsed.
    learned: Learned | None = None
    # The watch with targets in place of an earlier release's positions.
    retargeted: Watch | None = None
    failure: ReadFailure | None = None


class PrepareWatch(Preparation):
    wire_name = "watch.prepare"
    # A read that takes longer is waiting for its site.
    patience_seconds = 0.25
    most_workers = 4


class CheckWatch(Request[Finding]):
    wire_name = "watch.check"
    source: WatchSource
    baseline: str | None
    now: int
    # It is the user's own, so the picker may have made it.
    is_users: bool
    learned: Learned = {}


class PreviewResult(Data):
    preview: Preview
    # It is no page, so a browser might save it to disk.
    is_file: bool
    # The browser read it with a cookie or a token of the user's.
    is_personal: bool = False


class PreviewWatch(Request[PreviewResult]):
    wire_name = "watch.preview"
    source: WatchSource


class DescribePick(Request[Proposal]):
    """What the user has clicked, by the numbers of the page's elements."""

    wire_name = "watch.describe"
    page: ShownHtml
    part: int
    ignored: list[int] = []
    # Of the watch that is being mended.
    read_as: ReadAs | None = None
