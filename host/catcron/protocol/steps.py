"""The steps of a job in the browser, and how each of them went."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, field

from catcron.protocol.reasons import Reason, Why
from catcron.protocol.structs import Data, Params
from catcron.protocol.targets import Phrase, Target
from catcron.protocol.watch import ReadAs

MAX_STEPS = 200
DEFAULT_SECONDS = 30

Wait = Annotated[int, Meta(gt=0, le=3600)] | Annotated[float, Meta(gt=0, le=3600)]
Name = Annotated[str, Meta(pattern=r"^\w[\w.-]*\Z", max_length=100)]
Text = Annotated[str, Meta(max_length=100_000)]


class StepBase(Params, tag_field="do", omit_defaults=True, kw_only=True):
    # If its target never comes, the run goes on without it.
    optional: bool = False
    timeout_seconds: Wait | None = None


class OpenStep(StepBase, tag="open"):
    url: Annotated[str, Meta(max_length=8192)]


class ClickStep(StepBase, tag="click"):
    target: Target
    # Say yes if the page asks.
    confirm: bool = False


class DoubleClickStep(StepBase, tag="doubleClick"):
    target: Target
    confirm: bool = False


class HoverStep(StepBase, tag="hover"):
    target: Target
    confirm: bool = False


class FillStep(StepBase, tag="fill"):
    target: Target
    value: Text | bool | None = None
    # The name of one from `catcron secret set`, in place of `value`.
    secret: Name | None = None
    confirm: bool = False

    def __post_init__(self) -> None:
        if (self.value is None) == (self.secret is None):
            raise ValueError(Why.giveEither("value", "secret"))


class PressStep(StepBase, tag="press"):
    key: Annotated[str, Meta(min_length=1, max_length=40)]
    # By default, what has the cursor.
    target: Target | None = None
    confirm: bool = False


class ExpectStep(StepBase, tag="expect"):
    text: Phrase | None = None
    target: Target | None = None
    gone: bool = False

    def __post_init__(self) -> None:
        if (self.text is None) == (self.target is None):
            raise ValueError(Why.giveEither("text", "target"))


class ReadStep(StepBase, tag="read"):
    target: Target
    name: Name
    read_as: ReadAs | None = field(default=None, name="as")


class DownloadStep(StepBase, tag="download"):
    target: Target
    confirm: bool = False


class IfStep(StepBase, tag="if"):
    target: Target
    steps: "list[Step]"


Step = (
    OpenStep
    | ClickStep
    | DoubleClickStep
    | HoverStep
    | FillStep
    | PressStep
    | ExpectStep
    | ReadStep
    | DownloadStep
    | IfStep
)
# A step's number from 0, and within an `if`, the numbers of the steps that lead to it.
Path = list[int]


def every_step(steps: list[Step], outer: Path | None = None) -> Iterator[tuple[Path, Step]]:
    for number, step in enumerate(steps):
        yield (path := [*(outer or []), number]), step
        if isinstance(step, IfStep):
            yield from every_step(step.steps, path)


class StepResult(Data):
    # A step is skipped if it is optional and failed, or if the run did not reach it.
    status: Literal["success", "error", "skipped"]
    milliseconds: int
    error: str | None = None
    reason: Reason | None = None
    # Of an `if` whose target was there.
    steps: "list[StepResult] | None" = None


class RunFile(Data):
    # In the task's folder.
    path: str
    size: int


class StepSecret(Params):
    host: str


class SecretEntry(Data):
    name: str
    host: str


def keyring_entry(name: str, host: str) -> str:
    """With the host in it, so that no edit of the settings can send a secret elsewhere."""
    return f"secret:{host}:{name}"
