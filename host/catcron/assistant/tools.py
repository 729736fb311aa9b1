"""The assistant's tools. Each passes its arguments to a method of the protocol."""

import time
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from catcron.assistant import answers, schemas
from catcron.engine.results.handlers import RunQuery
from catcron.engine.stages.watch_handlers import OfWatch
from catcron.engine.tasks.cron_handlers import Next
from catcron.engine.tasks.handlers import RunWithInput
from catcron.protocol.reasons import Why
from catcron.protocol.structs import ById
from catcron.rpc.client import Client

# Many clients give up on a call after a minute.
WAIT_SECONDS = 45
POLL_SECONDS = 0.2
TASKS_LISTED = 200
RUNS_LISTED = 20

Arguments = dict[str, Any]


class Tool(NamedTuple):
    description: str
    effect: Literal["reads", "adds", "destroys"]
    schema: dict[str, Any]
    use: Callable[[Client, Arguments], object]


def _list_tasks(engine: Client, arguments: Arguments) -> object:
    tasks = engine.call("task.list", arguments)
    newest = [answers.task_in_short(task) for task in tasks[-TASKS_LISTED:]]
    return {"total": len(tasks), "tasks": newest}


def _get_task(engine: Client, arguments: Arguments) -> object:
    if (task := engine.call("task.get", arguments)) is None:
        raise Why.noTask.error(arguments["id"], at="id")
    return answers.task_in_full(task)


def _save(engine: Client, method: str, arguments: Arguments) -> object:
    task = engine.call(method, arguments)
    has_new_watch = "watch" in arguments.get("changes", arguments)
    # So that its changes count from now. Steps may have effects, and wait for their time.
    if has_new_watch and "watch" in task and task["enabled"] and "steps" not in task:
        engine.call("task.runNow", {"id": task["id"]})
        _await_end(engine, task["id"])
    return answers.task_in_short(task)


def _run_task(engine: Client, arguments: Arguments) -> object:
    engine.call("task.runNow", arguments)
    return _await_end(engine, arguments["id"])


def _await_end(engine: Client, task_id: str) -> str:
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        runs = engine.call("run.list", {"taskId": task_id, "limit": 1})
        if not runs or "endtime" in runs[0] or time.monotonic() > deadline:
            return answers.runs(runs)
        time.sleep(POLL_SECONDS)


def _preview_schedule(engine: Client, arguments: Arguments) -> object:
    times = engine.call("cron.next", arguments)
    words = engine.call("cron.describe", {"crontab": arguments["crontab"]})
    return {"schedule": words, "next": [answers.moment(each) for each in times]}


TOOLS = {
    "list_tasks": Tool("List the tasks that you may see.", "reads", schemas.NONE, _list_tasks),
    "get_task": Tool("A task's options and state.", "reads", schemas.of(ById), _get_task),
    "create_task": Tool(
        "Make a task. Mode `notice` needs no model: it tells its `prompt`, or what its `watch` or "
        "`steps` find. A new watch is read once, as its baseline. The same call twice makes one "
        "task. If the answer has `needsApproval`, ask the user to approve it in catcron.",
        "adds",
        schemas.NEW_TASK,
        lambda engine, it: _save(engine, "task.create", it),
    ),
    "update_task": Tool(
        "Change a task that an assistant made. An approved task then needs approval again.",
        "destroys",
        schemas.TASK_CHANGES,
        lambda engine, it: _save(engine, "task.update", it),
    ),
    "remove_task": Tool(
        "Remove a task that an assistant made, with its runs and files.",
        "destroys",
        schemas.of(ById),
        lambda engine, it: {"removed": engine.call("task.remove", it)},
    ),
    "run_task": Tool(
        f"Run a task now, and give its result. After {WAIT_SECONDS} s, it gives the run as it "
        "stands: call list_results later. A run may act on a site or send a message.",
        "destroys",
        schemas.of(RunWithInput),
        _run_task,
    ),
    "list_results": Tool(
        "Runs, newest first. `news` leaves out those that found nothing.",
        "reads",
        schemas.of(RunQuery),
        lambda engine, it: answers.runs(engine.call("run.list", {"limit": RUNS_LISTED} | it)),
    ),
    "preview_schedule": Tool(
        "A crontab in words, and its next times.", "reads", schemas.of(Next), _preview_schedule
    ),
    "preview_watch": Tool(
        "What a watch would read now, with no login.",
        "reads",
        schemas.of(OfWatch),
        lambda engine, it: answers.preview(engine.call("watch.preview", it)),
    ),
}
