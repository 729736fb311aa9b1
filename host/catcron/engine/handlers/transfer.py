"""Exporting scripts and tasks, and importing them again. No token, key or script value goes."""

from typing import Annotated

import msgspec
from msgspec import Meta

from catcron.engine.call import Call, Nothing
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.messages import Data, Params
from catcron.protocol.tasks import Task
from catcron.scripts.header import read_header, tidy_source
from catcron.scripts.registry import CRONTAB_KEY, script_id
from catcron.store.scripts import Code
from catcron.store.tasks import Ledger, Record
from catcron.tasks.options import fingerprint, read_options

FORMAT = 1


class SavedScript(Data):
    source: str
    enabled: bool
    origin: str | None = None
    libraries: dict[str, str] = {}


class SavedTask(Data):
    task: Task
    # With these, the script's next `create` finds this task and makes no second one.
    fingerprint: str | None = None
    asked_by: str | None = None
    superseded: bool = False


class Archive(Params):
    format: Annotated[int, Meta(ge=1)]
    scripts: list[SavedScript]
    tasks: list[SavedTask]


def export(call: Call, params: Nothing) -> Archive:
    store, scripts = call.engine.store, []
    for script in call.engine.registry.all():
        code = store.scripts.code(script.id)
        scripts.append(SavedScript(code.source, script.enabled, script.origin, code.libraries))
    tasks = [
        SavedTask(task, ledger.fingerprint, ledger.asked_by, ledger.superseded)
        for task, ledger in map(msgspec.structs.astuple, store.tasks.everything())
    ]
    return Archive(FORMAT, scripts, tasks)


def restore(call: Call, params: Archive) -> dict[str, int]:
    """All or nothing. A script or task that is already here is kept as it is."""
    if params.format > FORMAT:
        raise CatcronError("invalidParams", f"format: {params.format} needs a newer catcron")
    with call.engine.registry.changing():
        scripts = [added for saved in params.scripts if (added := _restore_script(call, saved))]
        tasks = sum(_restore_task(call, saved, scripts) for saved in params.tasks)
    call.engine.browsers.send_scripts()
    kept = len(params.scripts) + len(params.tasks) - len(scripts) - tasks
    return {"scripts": len(scripts), "tasks": tasks, "alreadyHere": kept}


def _restore_script(call: Call, saved: SavedScript) -> str | None:
    registry, header = call.engine.registry, read_header(saved.source)
    if registry.find(script_id(header)):
        return None
    for url in set(header.requires) - saved.libraries.keys():
        raise CatcronError("invalidParams", f"libraries: the text of {clip(url)} is missing")
    script = registry.install(
        header, Code(tidy_source(saved.source), saved.libraries), saved.origin
    )
    registry.set_enabled(script, saved.enabled)
    return script.id


def _restore_task(call: Call, saved: SavedTask, new_scripts: list[str]) -> bool:
    task, tasks = saved.task, call.engine.store.tasks
    try:
        options = read_options({}, call.engine.clock, task)
        if task.script_id is not None:
            call.engine.registry.require(task.script_id)
    except CatcronError as error:
        raise CatcronError(error.code, f"task “{clip(task.name)}”: {error}") from None
    digest = saved.fingerprint or fingerprint(options)
    if task.key:
        twin = tasks.with_key(task.script_id, task.key)
    else:
        twin = tasks.with_fingerprint(task.script_id, digest)
    if twin and task.key == CRONTAB_KEY and task.script_id in new_scripts:
        tasks.remove(twin.task.id)  # Installing the script made it a moment ago.
    elif twin or tasks.get(task.id):
        return False
    task = msgspec.structs.replace(task, **msgspec.structs.asdict(options))
    ledger = Ledger(digest, saved.asked_by, superseded=saved.superseded)
    call.engine.catalog.replan(Record(task, ledger))
    return True
