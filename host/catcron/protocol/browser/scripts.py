"""What the engine asks of a browser for scripts: their code, triggers, calls and notices."""

from typing import Any

from msgspec import Raw

from catcron.protocol.reasons import Reason, Words
from catcron.protocol.scripts import Injection
from catcron.protocol.structs import Request
from catcron.protocol.tasks import Run, Trigger


class PutScript(Request[None]):
    wire_name = "scripts.put"
    injection: Injection


class KeepScripts(Request[None]):
    wire_name = "scripts.keep"
    ids: list[str]


class Fire(Request[Raw], kw_only=True):
    wire_name = "task.trigger"
    # Absent for the listeners of the connection itself.
    context: str | None = None
    listener_ids: list[int]
    trigger: Trigger
    # How long a callback of this task that has not settled keeps the page from starting another.
    overlap_ms: int


class GiveResult(Request[None], kw_only=True):
    wire_name = "task.result"
    context: str | None = None
    listener_ids: list[int]
    run: Run


class CallTool(Request[Raw], kw_only=True):
    """To the page that serves the handler."""

    wire_name = "tool.call"
    context: str | None = None
    # One of the two: a task's tool, or one that the page lent to a turn of a conversation.
    task_id: str | None = None
    turn_id: str | None = None
    name: str
    arguments: dict[str, Any]


class SkillFrames(Request[None]):
    """Every skill script that should have a sandbox now."""

    wire_name = "skill.frames"
    injections: list[Injection]


class Notice(Request[None]):
    """A browser notification."""

    wire_name = "notice.show"
    title: str
    # It is stored and sent as English, with its code in `reason`.
    message: Words
    task_id: str | None = None
    run_id: str | None = None
    script_id: str | None = None
    reason: Reason | None = None
    title_reason: Reason | None = None
    # The rest are a script's own, from `GM_notification`.
    id: str | None = None
    image: str | None = None
    timeout: float | None = None
    silent: bool = False


class ValueChanged(Request[None]):
    wire_name = "gm.valueChanged"
    context: str | None
    name: str
    value: str | None


class Changed(Request[None]):
    wire_name = "changed"
