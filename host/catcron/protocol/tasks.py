"""Tasks, runs and triggers, as scripts see them."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, UnsetType

from catcron.protocol.structs import Data, Params
from catcron.protocol.tools import OwnTools
from catcron.protocol.watch import Change, Watch

Mode = Literal["internal", "event", "notice"]
Status = Literal["waiting", "running", "success", "error", "skipped", "missed"]
Label = Annotated[str, Meta(min_length=1, max_length=1000)]
Crontab = Annotated[str, Meta(max_length=1000)]
Url = Annotated[str, Meta(max_length=8192)]
Count = Annotated[int, Meta(ge=1, le=10**12)]
Skills = Annotated[list[Label], Meta(max_length=100)] | Literal["auto"]
Prompt = Annotated[str, Meta(max_length=200_000)]
_WEEK = 7 * 24 * 3600
Seconds = Annotated[int, Meta(gt=0, le=_WEEK)] | Annotated[float, Meta(gt=0, le=_WEEK)]

Jitter = Annotated[int, Meta(ge=0, le=_WEEK)] | Annotated[float, Meta(ge=0, le=_WEEK)]

DEFAULT_MAX_ITERATIONS = 10
# Sums of dollars are rounded to this many places, to shed the noise of binary fractions.
COST_DIGITS = 10
# The key of the task that a script's `@crontab` makes.
CRONTAB_KEY = "@crontab"
# A pattern for the option `folder`.
FOLDER_NAME = r"[\w-]{1,50}"


class Retry(Params, omit_defaults=True):
    # How many more tries a run gets after its first.
    times: Annotated[int, Meta(ge=0, le=10)]
    # Before the second try. It doubles for each one after that.
    delay_seconds: Seconds = 60


class Options(Params, omit_defaults=True, kw_only=True):
    """What a caller may set. All but the first three have a default."""

    name: Label
    crontab: Crontab
    mode: Mode
    enabled: bool
    notify: bool
    # With false, a slot over 60 s late is recorded as missed.
    catch_up: bool
    timeout_seconds: Seconds
    # A later `create` with this key updates the task instead of adding one.
    key: Label | None = None
    # An IANA name. By default the machine's zone, followed when it changes.
    timezone: Label | None = None
    prompt: Prompt | None = None
    model_id: Label | None = None
    skills: Skills | None = None
    # The most tool calls in one run.
    max_iterations: Annotated[int, Meta(ge=1, le=1000)] | None = None
    daily_token_limit: Count | None = None
    # The model is called only when this text has changed.
    watch: Watch | None = None
    # For the user's own tasks: the hosts that the model may open with the user's logins.
    browser_hosts: Annotated[list[Url], Meta(max_length=100)] | None = None
    # The model may also click and fill on those hosts, or on a script's `@connect` hosts.
    browser_acts: bool | None = None
    # No slot after this time fires.
    until: Annotated[int, Meta(ge=0, le=10**14)] | None = None
    # Each slot starts a random 0 to this many seconds late.
    jitter_seconds: Jitter | None = None
    retry: Retry | None = None
    # When `notify` and `deliver` speak. By default, always.
    notify_on: Literal["always", "error", "news"] | None = None
    # Names of the user's channels.
    deliver: Annotated[list[Label], Meta(max_length=20)] | None = None
    # A JSON Schema for an object. The model's answer must fit it, and becomes the run's `data`.
    output_schema: dict[str, Any] | None = None
    # The script's own functions. The page that gave them serves their handlers.
    tools: OwnTools | None = None
    # Names of the user's MCP servers.
    mcp: Annotated[list[Label], Meta(max_length=20)] | None = None
    # For the user's own tasks: those that give the same name share their files.
    folder: Label | None = None


class Task(Options, kw_only=True):
    id: Label
    createtime: int
    updatetime: int
    script_id: str | None = None
    nextruntime: int | None = None
    lastruntime: int | None = None
    last_run_status: Literal["success", "error"] | None = None
    last_run_error: str | None = None
    conversation_id: str | None = None
    # Why catcron itself paused the task.
    paused_reason: str | None = None
    # Its run has waited too long for a browser or a listener, and is still waiting.
    overdue_since: int | None = None


class Usage(msgspec.Struct, rename="camel", frozen=True):
    input_tokens: int = 0
    output_tokens: int = 0
    cache_creation_input_tokens: int = 0
    cache_read_input_tokens: int = 0
    # In US dollars. Absent where no price is known.
    cost: float | UnsetType = UNSET

    @staticmethod
    def of_counts(counts: Iterable[int]) -> "Usage":
        fresh, output, written, read = counts
        return Usage(fresh, output, written, read)

    def __add__(self, other: "Usage") -> "Usage":
        """The cost of the whole is unknown if that of any of its tokens is."""
        whole = Usage.of_counts(map(sum, zip(self.counts, other.counts, strict=True)))
        costs = [each.cost for each in (self, other) if each.total or each.cost is not UNSET]
        if not costs or UNSET in costs:
            return whole
        cost = round(sum(cost or 0.0 for cost in costs), COST_DIGITS)
        return msgspec.structs.replace(whole, cost=cost)

    def __sub__(self, other: "Usage") -> "Usage":
        negated = Usage.of_counts(-count for count in other.counts)
        return self + msgspec.structs.replace(negated, cost=other.cost and -other.cost)

    @property
    def counts(self) -> tuple[int, ...]:
        return msgspec.structs.astuple(self)[:-1]

    @property
    def total(self) -> int:
        return sum(self.counts)


class Delivery(Data):
    channel: str
    status: Literal["pending", "sent", "failed"]
    # Also why the latest try of a pending one failed.
    error: str | None = None


class Run(Data):
    id: str
    task_id: str
    status: Status
    # Absent for `runNow`.
    scheduled_at: int | None = None
    starttime: int | None = None
    endtime: int | None = None
    # Also the reason for a skip.
    error: str | None = None
    result: str | None = None
    conversation_id: str | None = None
    usage: Usage | None = None
    # From 2, for the tries that `retry` makes.
    attempt: int | None = None
    # What a listener returned, if that was not a string, or the answer that fits `outputSchema`.
    data: Any = None
    # The model had nothing to report.
    quiet: bool = False
    # It used a page's control or an MCP tool that changes things, so `retry` does not repeat it.
    acted: bool = False
    # What else happened on the way, such as a request that was tried again.
    notes: list[str] = []
    deliveries: list[Delivery] | None = None


class Trigger(Data):
    task_id: str
    name: str
    crontab: str
    triggered_at: int
    scheduled_at: int | None = None
    attempt: int | None = None
    # As given to `run`.
    input: str | None = None
    # Of a task with `watch`.
    change: Change | None = None


class Outcome(Data):
    """How a run ended, as told by whoever ran it."""

    status: Literal["success", "error", "skipped", "notDelivered", "changed", "unchanged"]
    error: str | None = None
    result: str | None = None
    # The task was not at fault (no network, a locked keyring), so this brings no auto-pause nearer.
    excused: bool = False
    # The text of the watched page, to compare the next run against.
    watched: str | None = None
    data: Any = None
    quiet: bool = False
    # It was stopped from outside and may have had its effect, so it is not tried again.
    cut_short: bool = False
    # When the script asked to be tried again.
    retry_at: int | None = None
    # Of a watch that has changed: for a listener, and as text to follow a model's prompt.
    change: Change | None = None
    report: str | None = None
