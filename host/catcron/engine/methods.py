"""Every method of the protocol, and the grants that open it to a script."""

import functools
import typing
from collections import Counter
from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from msgspec import Meta, Raw

from catcron.engine.call import Call
from catcron.engine.handlers import (
    cron,
    dashboard,
    dom,
    files,
    gm,
    models,
    scripts,
    settings,
    shim,
    skills,
    tasks,
    transfer,
)
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.messages import NO_PARAMS, Params, decode
from catcron.scripts.grants import CRONTAB, DOM, OPFS, READS_VALUES, TASK, holds
from catcron.tasks.catalog import Caller

ANY_SCRIPT = "any"
MAX_SLOW_CALLS_A_SCRIPT = 1000


class Method:
    """A handler takes the call and its params, whose annotation is what they are checked by."""

    def __init__(self, handler: Callable[[Call, Any], object], *grants: str) -> None:
        self.handler = handler
        self.grants = grants

    @functools.cached_property
    def params_type(self) -> Any:
        return typing.get_type_hints(self.handler)["params"]

    def __call__(self, call: Call, params: Raw) -> object:
        given = NO_PARAMS if len(params) == 4 and bytes(params) == b"null" else params
        return self.handler(call, decode(given, self.params_type))


class ScriptCall(Params):
    token: str
    method: str
    context: Annotated[str, Meta(max_length=200)] = ""
    params: Raw = NO_PARAMS
    # Of the code that the page runs, which may be older than the installed script.
    revision: str | None = None


def call_as_script(call: Call, params: ScriptCall) -> object:
    script = call.engine.registry.authenticate(params.token)
    method = METHODS.get(params.method)
    if method is None or not method.grants:
        raise CatcronError("forbidden", f"a script may not call “{clip(params.method)}”")
    if not any(grant == ANY_SCRIPT or holds(script, grant) for grant in method.grants):
        raise CatcronError("forbidden", f"{params.method} needs // @grant {method.grants[0]}")
    caller = Caller(script.id, script.revision, params.revision not in (None, script.revision))
    result = method(Call(call.engine, call.session, caller, script, params.context), params.params)
    if isinstance(result, Coroutine):
        return _within_share(result, call.engine.slow_calls, script.id)
    return result


async def _within_share(
    work: Coroutine[Any, Any, object], under_way: Counter[str], script_id: str
) -> object:
    """A browser's scripts share its connection, and one must not use up that one's allowance."""
    if under_way[script_id] >= MAX_SLOW_CALLS_A_SCRIPT:
        work.close()
        raise CatcronError(
            "limitExceeded", f"a script may have {MAX_SLOW_CALLS_A_SCRIPT:,} calls under way"
        )
    under_way[script_id] += 1
    try:
        return await work
    finally:
        under_way[script_id] -= 1


# `hello` and `engine.stop` are in `engine.server`: they work even when the database will not open.
METHODS: dict[str, Method] = {
    "task.create": Method(tasks.create, TASK),
    "task.list": Method(tasks.list_all, TASK),
    "task.get": Method(tasks.get, TASK),
    "task.update": Method(tasks.update, TASK),
    "task.remove": Method(tasks.remove, TASK),
    "task.runNow": Method(tasks.run_now, TASK),
    "task.listRuns": Method(tasks.list_runs, TASK),
    "task.addListener": Method(tasks.add_listener, TASK, CRONTAB),
    "task.removeListener": Method(tasks.remove_listener, TASK),
    "task.cancel": Method(tasks.cancel),
    "task.resolve": Method(tasks.resolve),
    "task.table": Method(dashboard.table),
    "task.summary": Method(dashboard.summary),
    "run.get": Method(dashboard.run),
    "usage.list": Method(dashboard.usage),
    "changes.watch": Method(dashboard.watch_changes),
    "engine.status": Method(dashboard.status),
    "cron.next": Method(cron.upcoming),
    "cron.describe": Method(cron.in_words),
    "script.review": Method(scripts.review_script),
    "script.install": Method(scripts.install),
    "script.list": Method(scripts.list_all),
    "script.setEnabled": Method(scripts.set_enabled),
    "script.remove": Method(scripts.remove),
    "script.call": Method(call_as_script),
    "script.report": Method(scripts.report, ANY_SCRIPT),
    "browser.attach": Method(shim.attach),
    "browser.state": Method(shim.note_state),
    "context.open": Method(shim.open_context),
    "context.close": Method(shim.close_context),
    "tab.closed": Method(shim.tab_closed),
    "dom.navigate": Method(dom.navigate, DOM),
    "dom.readPage": Method(dom.read_page, DOM),
    "dom.waitFor": Method(dom.wait_for, DOM),
    "dom.listTabs": Method(dom.list_tabs, DOM),
    "opfs.write": Method(files.write, OPFS),
    "opfs.read": Method(files.read, OPFS),
    "opfs.list": Method(files.list_folder, OPFS),
    "opfs.delete": Method(files.delete, OPFS),
    "gm.values": Method(gm.values, *READS_VALUES),
    "gm.setValue": Method(gm.set_value, "GM_setValue"),
    "gm.deleteValue": Method(gm.delete_value, "GM_deleteValue"),
    "gm.log": Method(gm.write_log, "GM_log"),
    "gm.notify": Method(gm.notify, "GM_notification"),
    "gm.request": Method(gm.request, "GM_xmlhttpRequest"),
    "settings.get": Method(settings.get),
    "settings.set": Method(settings.change),
    "model.list": Method(models.list_all),
    "model.add": Method(models.add),
    "model.remove": Method(models.remove),
    "model.setDefault": Method(models.set_default),
    "key.set": Method(models.set_key),
    "key.remove": Method(models.remove_key),
    "key.status": Method(models.key_status),
    "skill.list": Method(skills.list_all),
    "skill.add": Method(skills.add),
    "skill.remove": Method(skills.remove),
    "data.export": Method(transfer.export),
    "data.import": Method(transfer.restore),
}
