"""`CAT.agent.task`."""

from typing import Annotated, Any

from msgspec import Meta, Raw

from catcron.engine.call import ById, Call, Nothing
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.messages import Params
from catcron.protocol.tasks import Label, Run, Task
from catcron.scripts import grants


class Update(ById):
    changes: dict[str, Any]


class ListRuns(ById):
    limit: Annotated[int, Meta(ge=0)] | None = None


class ByListener(Params):
    listener_id: int


class Reference(Params):
    reference: Label


def create(call: Call, params: dict[str, Any]) -> Task:
    return call.engine.catalog.create(call.caller, params)


def list_all(call: Call, params: Nothing) -> Raw:
    return call.engine.store.tasks.listing(call.caller.script_id)


def get(call: Call, params: ById) -> Task | None:
    record = call.engine.catalog.find(call.caller, params.id)
    return record.task if record else None


def update(call: Call, params: Update) -> Task:
    return call.engine.catalog.update(call.caller, params.id, params.changes)


def remove(call: Call, params: ById) -> bool:
    return call.engine.catalog.remove(call.caller, params.id)


def run_now(call: Call, params: ById) -> None:
    record = call.engine.catalog.require(call.caller, params.id)
    if call.script and record.task.mode == "internal":
        call.engine.manual_runs.admit(call.script.id)
    call.engine.scheduler.run_now(record)


def cancel(call: Call, params: ById) -> bool:
    return call.engine.scheduler.cancel(call.engine.catalog.require(call.caller, params.id))


def list_runs(call: Call, params: ListRuns) -> list[Run]:
    call.engine.catalog.require(call.caller, params.id)
    return call.engine.store.runs.newest(params.id, 50 if params.limit is None else params.limit)


def add_listener(call: Call, params: ById) -> int:
    if call.engine.catalog.require(call.caller, params.id).task.mode != "event":
        raise CatcronError("invalidParams", "id: only a task whose mode is event has listeners")
    context = call.context
    context.one_run_at_a_time = call.script is not None and grants.DOM in call.script.grants
    call.engine.ticker.wake()
    return call.engine.scheduler.listeners.add(context, params.id)


def remove_listener(call: Call, params: ByListener) -> None:
    call.engine.scheduler.listeners.remove(call.context, params.listener_id)


def resolve(call: Call, params: Reference) -> Task:
    """The one task that a person means by an id, the start of one, or a name."""
    tasks, shown = call.engine.store.tasks, clip(params.reference)
    exact = tasks.get(params.reference)
    records = [exact] if exact else tasks.called(params.reference)
    if not records:
        raise CatcronError("notFound", f"no task has the name or id “{shown}”")
    if len(records) > 1:
        ids = ", ".join(record.task.id for record in records)
        raise CatcronError("conflict", f"“{shown}” could be any of these tasks: {ids}")
    return records[0].task
