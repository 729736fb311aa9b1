"""Tasks, runs and triggers, as scripts see them."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, UnsetType

from catcron.protocol.options import option
from catcron.protocol.reasons import Reason, Words
from catcron.protocol.steps import RunFile, Step, StepResult
from catcron.protocol.structs import Data, Params
from catcron.protocol.targets import Learned
from catcron.protocol.tools import OwnTools
from catcron.protocol.watch import Change, Watch

Mode = Literal["internal", "event", "notice"]
Status = Literal["waiting", "running", "success", "error", "skipped", "missed"]
# What a run can wait for: a page that listens, one that serves its tools, or any browser.
Lack = Literal["page", "tools", "browser"]
Label = Annotated[str, Meta(min_length=1, max_length=1000)]
Crontab = Annotated[str, Meta(max_length=1000)]
Url = Annotated[str, Meta(max_length=8192)]
Count = Annotated[int, Meta(ge=1, le=10**12)]
Skills = Annotated[list[Label], Meta(max_length=100)] | Literal["auto"]
Prompt = Annotated[str, Meta(max_length=200_000)]
_WEEK = 7 * 24 * 3600
Seconds = Annotated[int, Meta(gt=0, le=_WEEK)] | Annotated[float, Meta(gt=0, le=_WEEK)]
Jitter = Annotated[int, Meta(ge=0, le=_WEEK)] | Annotated[float, Meta(ge=0, le=_WEEK)]
Instant = Annotated[int, Meta(ge=0, le=10**14, title="Epoch milliseconds")]
Iterations = Annotated[int, Meta(ge=1, le=1000)]
Names = Annotated[list[Label], Meta(max_length=20)]
Hosts = Annotated[list[Url], Meta(max_length=100)]
Steps = Annotated[list[Step], Meta(min_length=1)]
# `history` is what its earlier runs have read with the others.
Power = Literal["logins", "acts", "secrets", "folder", "skills", "mcp", "history"]
NotifyOn = Literal["always", "error", "news"]

WHEN_IT_RUNS = "When it runs: '0 9 * * 1-5', '@every 90m', '@at 2027-01-05 15:00', @manual."
WHAT_IT_DOES = "internal asks a model; event calls a listener; notice only tells you."
DEFAULT_MAX_ITERATIONS = 10
# Sums of dollars are rounded to this many places, to shed the noise of binary fractions.
COST_DIGITS = 10
# The key of the task that a script's `@crontab` makes.
CRONTAB_KEY = "@crontab"
# In place of a script's id, for the tasks of all assistants together.
ASSISTANTS = "@assistants"
# A pattern for the option `folder`.
FOLDER_NAME = r"[\w-]{1,50}"


class Named(Params):
    """A channel, a skill or an MCP server."""

    name: Label


class Retry(Params, omit_defaults=True):
    times: Annotated[
        int,
        Meta(ge=0, le=10),
        option("Try a failed run this many more times.", "N", flag="retries"),
    ]
    delay_seconds: Annotated[
        Seconds,
        option(
            "Before a retry. It doubles.", flag="retry-delay-seconds", label="first retry after"
        ),
    ] = 60


class Options(Params, omit_defaults=True, kw_only=True):
    """What a caller may set. Rules that a type cannot state are in `tasks.options`."""

    name: Annotated[Label, option("What the task is called.")]
    crontab: Annotated[Crontab, option(WHEN_IT_RUNS)]
    mode: Annotated[Mode, option(WHAT_IT_DOES)]
    key: Annotated[Label | None, option("A later `create` with it updates this task.")] = None
    enabled: Annotated[bool, option("With false, the task is paused.", default=True)]

    timezone: Annotated[
        Label | None, option("An IANA name, such as Asia/Tokyo. By default the machine's.", "ZONE")
    ] = None
    until: Annotated[Instant | None, option("No slot after this time fires.", "WHEN")] = None
    jitter_seconds: Annotated[
        Jitter | None, option("A random delay of up to this long.", label="jitter")
    ] = None
    retry: Annotated[Retry | None, option("How a failed run is tried again.")] = None
    catch_up: Annotated[bool, option("Run once for missed slots.", default=True)]
    timeout_seconds: Annotated[
        Seconds, option("The longest that a run may last.", label="timeout", default=600)
    ]

    notify: Annotated[
        bool, option("Show a browser notification. A notice does by default.", default=False)
    ]
    deliver: Annotated[Names | None, option("Channels to send results to.", "CHANNEL")] = None
    notify_on: Annotated[NotifyOn | None, option("When to notify and deliver.")] = None

    prompt: Annotated[Prompt | None, option("What the model is asked, or the notice.")] = None
    model_id: Annotated[Label | None, option("From `catcron model list`.", "ID", flag="model")] = (
        None
    )
    skills: Annotated[
        Skills | None, option("Installed skills, or `auto`.", "NAME", flag="skill", label="skills")
    ] = None
    mcp: Annotated[
        Names | None, option("From `catcron mcp list`.", "NAME", label="MCP servers")
    ] = None
    tools: Annotated[
        OwnTools | None,
        option("A script's own functions, which its page serves.", label="own tools"),
    ] = None
    browser_hosts: Annotated[
        Hosts | None,
        option(
            "Sites that the model may read with your logins.",
            "HOST",
            flag="browser-host",
            label="browser hosts",
        ),
    ] = None
    browser_acts: Annotated[
        bool | None, option("Let the model click and type on those sites, or on a script's.")
    ] = None
    folder: Annotated[
        Label | None,
        option("Share files with your tasks that name it.", "NAME", label="shared folder"),
    ] = None
    max_iterations: Annotated[Iterations | None, option("Most tool calls in a run.")] = None
    daily_token_limit: Annotated[
        Count | None, option("Most tokens in a day.", label="tokens a day")
    ] = None
    output_schema: Annotated[
        dict[str, Any] | None, option("A JSON Schema for the answer, the run's data.", "JSON|FILE")
    ] = None

    steps: Annotated[
        Steps | None, option("What to do in the browser first, with your logins.", "JSON|FILE")
    ] = None
    mend: Annotated[
        bool | None, option("Let the model choose when a step's control is in doubt.")
    ] = None
    watch: Annotated[Watch | None, option("A page or feed that must have changed.")] = None

    shared: Annotated[
        bool | None, option("Let assistants read and run it.", label="shared with assistants")
    ] = None


class Task(Options, kw_only=True):
    id: Label
    createtime: int
    updatetime: int
    script_id: str | None = None
    # The name of the assistant that made it, as its program gave that.
    assistant: Label | None = None
    # What an assistant has asked for it. It cannot run until the user has agreed.
    needs_approval: list[Power] | None = None
    # When the user last agreed. Since the first time, its runs and files may hold what is private.
    approved_at: int | None = None
    nextruntime: int | None = None
    lastruntime: int | None = None
    last_run_status: Literal["success", "error"] | None = None
    last_run_error: str | None = None
    last_run_reason: Reason | None = None
    conversation_id: str | None = None
    # Why catcron itself paused the task.
    paused_reason: str | None = None
    paused_because: Reason | None = None
    # Its run has waited too long for a browser or a listener, and is still waiting.
    overdue_since: int | None = None

    @property
    def keeper(self) -> str | None:
        """Whose tasks it is kept among. A key or a repeated `create` finds none of another's."""
        return ASSISTANTS if self.assistant else self.script_id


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
    reason: Reason | None = None


class Run(Data):
    id: str
    task_id: str
    status: Status
    # Absent for `runNow`.
    scheduled_at: int | None = None
    starttime: int | None = None
    endtime: int | None = None
    # Also says why it was skipped.
    error: str | None = None
    result: str | None = None
    conversation_id: str | None = None
    usage: Usage | None = None
    # From 2, for the tries that `retry` makes.
    attempt: int | None = None
    # What a listener returned, if that was not a string, or the answer that fits `outputSchema`.
    # Otherwise, the number or the items that a watch read.
    data: Any = None
    # The model had nothing to report.
    quiet: bool = False
    # It used a page's control or an MCP tool that changes things, so `retry` does not repeat it.
    acted: bool = False
    # What else happened on the way, such as a request that was tried again.
    notes: list[str] = []
    note_reasons: list[Words] = []
    deliveries: list[Delivery] | None = None
    # The code of `error`, if it has one.
    reason: Reason | None = None
    # One for each of the task's `steps`, and the files that those saved.
    steps: list[StepResult] | None = None
    files: list[RunFile] | None = None
    # The files that its model wrote. Unlike `files`, they go to no channel.
    written: list[RunFile] | None = None
    model_id: str | None = None
    # The start of a model's answer without its Markdown, if it has any.
    plain: str | None = None
    # The failure that it is waiting out before it tries again.
    held_by: Words | None = None

    @property
    def why(self) -> Words:
        return self.reason or self.error or ""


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
    # What the steps read, or the number or the items that a watch read.
    data: Any = None


class Outcome(Data):
    """How a stage ends its run. With `notDelivered`, the run waits for that stage again."""

    status: Literal["success", "error", "skipped", "notDelivered", "unchanged"]
    error: Words | None = None
    result: str | None = None
    # The task was not at fault (no network, a locked keyring), so this brings no auto-pause nearer.
    excused: bool = False
    # The text of the watched page, to compare the next run against.
    watched: str | None = None
    # The watch that goes with that text, if it is not the task's.
    retargeted: Watch | None = None
    # The controls that a model has chosen for its steps.
    mended: Learned | None = None
    data: Any = None
    quiet: bool = False
    # It was stopped from outside and may have had its effect, so it is not tried again.
    cut_short: bool = False
    # When the script asked to be tried again.
    retry_at: int | None = None
    # `result` without its Markdown.
    plain: str | None = None


class Handover(Data):
    """What a stage found, with which the run goes on."""

    # The text of the watched page. It becomes the baseline only if the run succeeds.
    watched: str | None = None
    # For a notice, for a listener, and to follow a model's prompt.
    result: str | None = None
    change: Change | None = None
    report: str | None = None
    # The run's, unless a later stage gives its own.
    data: Any = None
    retargeted: Watch | None = None
    mended: Learned | None = None
