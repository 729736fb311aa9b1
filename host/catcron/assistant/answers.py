"""Short answers for an assistant, with whatever may come from a page or a model fenced in."""

import json
from datetime import UTC, datetime
from typing import Any

from catcron.protocol.addresses import hide_addresses
from catcron.protocol.tasks import Options
from catcron.text import shorten, untrusted

Json = dict[str, Any]

# For all the runs of one answer.
MOST_CHARACTERS = 12_000
LEAST_CHARACTERS = 300
_IN_SHORT = ("id", "mode", "crontab", "enabled", "shared", "needsApproval", "lastRunStatus")


def moment(milliseconds: int) -> str:
    local = datetime.fromtimestamp(milliseconds / 1000, UTC).astimezone()
    return local.isoformat(timespec="seconds")


def task_in_short(task: Json) -> Json:
    short = {name: task[name] for name in (*_IN_SHORT, "warnings") if name in task}
    short["name"] = hide_addresses(task["name"])
    return short | ({"nextRun": moment(task["nextruntime"])} if "nextruntime" in task else {})


def task_in_full(task: Json) -> str:
    """A recorded step has the page's words in it."""
    options = {name: task[name] for name in Options.__struct_encode_fields__ if name in task}
    state = {name: task[name] for name in ("pausedReason", "lastRunError") if name in task}
    said = json.dumps(_without_clues(options) | state, ensure_ascii=False)
    # The user's own addresses may hold tokens.
    said = said if "assistant" in task else hide_addresses(said)
    short = json.dumps(task_in_short(task), ensure_ascii=False)
    return f"{short}\n{untrusted('task', shorten(said, MOST_CHARACTERS))}"


def runs(listed: list[Json]) -> str:
    length = max(MOST_CHARACTERS // max(len(listed), 1), LEAST_CHARACTERS)
    return "\n\n".join(_run(each, length) for each in listed) or "There are no such runs."


def preview(page: Json) -> str:
    data = json.dumps(page["data"], ensure_ascii=False) if "data" in page else None
    said = "\n".join(filter(None, [page["title"], data, page["text"]]))
    return untrusted(page["url"], shorten(said, MOST_CHARACTERS))


def _run(run: Json, length: int) -> str:
    facts: Json = {name: run[name] for name in ("id", "taskId", "status", "quiet") if name in run}
    facts |= {"ended": moment(run["endtime"])} if "endtime" in run else {}
    data = json.dumps(run["data"], ensure_ascii=False) if "data" in run else None
    said = dict.fromkeys([run["taskName"], run.get("error"), run.get("result"), data])
    text = shorten("\n".join(filter(None, said)), length)
    return f"{json.dumps(facts)}\n{untrusted('run', text)}"


def _without_clues(value: Any) -> Any:
    if isinstance(value, list):
        return [*map(_without_clues, value)]
    if not isinstance(value, dict):
        return value
    if isinstance(noted := value.get("clues"), dict):
        return {"picked": noted.get("title")}
    return {name: _without_clues(inner) for name, inner in value.items()}
