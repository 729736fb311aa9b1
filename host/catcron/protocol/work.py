"""What the engine and its workers say to each other. Both sides are always the same release."""

from typing import Any

import msgspec

from catcron.protocol.settings import Settings
from catcron.protocol.tasks import Run, Task, Usage


class PastRun(msgspec.Struct):
    run: Run
    # Its messages for the Messages API. Empty for all but the latest runs.
    transcript: list[dict[str, Any]]


class RunJob(msgspec.Struct):
    task: Task
    run: Run
    settings: Settings
    # Oldest first.
    past: list[PastRun]
    # The hosts that the task may read with the user's logins. If any, all fetching is held to them.
    browser_hosts: list[str]
    # The watched text as of the last successful run.
    watched: str | None
    # When the engine will end the run, on the steady clock that all processes share.
    deadline: float


class Step(msgspec.Struct):
    """Progress to store at once. The reply is null, or the reason why the run must stop."""

    message: dict[str, Any] | None = None
    usage: Usage = Usage()


class PageRequest(msgspec.Struct):
    url: str
    selector: str | None = None


class KeyJob(msgspec.Struct):
    settings: Settings
    # None is the key for Anthropic's own address.
    model_id: str | None = None
    key: str | None = None
