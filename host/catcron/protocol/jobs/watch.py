"""What the engine and a worker say about a watch."""

from catcron.protocol.browser.tabs import ShownHtml
from catcron.protocol.jobs.base import Preparation
from catcron.protocol.reasons import Words
from catcron.protocol.structs import Data, Request
from catcron.protocol.watch import Change, Preview, ShownChange, Watch

# A stored baseline is this, and then JSON. The first release stored bare text, which never starts
# with white space.
BASELINE_MARK = "\n"


def is_bare_text(baseline: str | None) -> bool:
    return baseline is not None and not baseline.startswith(BASELINE_MARK)


class Rendered(Data):
    """A page as the browser drew it."""

    # None if the selector matches nothing.
    part: ShownHtml | None
    # The start of the whole page, where it may be some other page than the one asked for.
    whole: ShownHtml | None = None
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


class Finding(Data):
    # To store if the run goes well. None keeps the one that is stored.
    baseline: str | None = None
    # There was nothing to compare with, and the news is the whole text.
    is_first: bool = False
    news: News | None = None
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


class PreviewResult(Data):
    preview: Preview
    is_feed: bool


class PreviewWatch(Request[PreviewResult]):
    wire_name = "watch.preview"
    source: WatchSource
