"""The runs of all tasks, and which of them the user has read."""

import functools
import re
from typing import Annotated

import msgspec
from msgspec import Meta, Raw

from catcron.engine.workers.markdown import render
from catcron.engine.workers.pool import Workers
from catcron.protocol.errors import clip
from catcron.protocol.reasons import Why
from catcron.protocol.results import ListedRun, is_json
from catcron.protocol.structs import Encoded, Params
from catcron.protocol.tasks import Run, Status
from catcron.rpc.slices import Sliced
from catcron.store.database import as_json
from catcron.store.reports import Reports
from catcron.store.results import ResultTable, Wanted
from catcron.store.runs import RunTable
from catcron.tasks.callers import Caller
from catcron.tasks.catalog import Catalog

LINE_CHARACTERS = 160

Time = Annotated[float, Meta(ge=0, le=10**14, title="Epoch milliseconds")]
Search = Annotated[str, Meta(max_length=200)]


class RunQuery(Params):
    # These two go by a run's end. `since` includes its own moment.
    since: Time | None = None
    before: Time | None = None
    task_id: str | None = None
    search: Search = ""
    news: bool = False
    unread: bool = False
    status: Status | None = None
    limit: Annotated[int, Meta(ge=1, le=1000)] = 50
    # The last run of the previous page. Several runs may end in one millisecond.
    older_than: str | None = None


class RunIds(Params):
    ids: Annotated[list[str], Meta(max_length=5000)] | None = None


class Texts(Params):
    texts: Annotated[list[str], Meta(max_length=1000)]


def list_runs(
    params: RunQuery,
    caller: Caller,
    catalog: Catalog,
    runs: RunTable,
    results: ResultTable,
    reports: Reports,
) -> Sliced[list[Encoded[ListedRun]]]:
    if params.task_id is not None:
        catalog.require(caller, params.task_id)
    is_seen = functools.cache(lambda it: caller.kind == "user" or bool(catalog.find(caller, it)))
    listed: list[Encoded[ListedRun]] = []
    for run in _open_runs(params, runs):
        if is_seen(run.task_id):
            listed.append(_encoded(as_listed(run, reports, is_read=True)))
        yield
    wanted = Wanted(**{name: getattr(params, name) for name in Wanted.__dataclass_fields__})
    for batch in results.find(wanted, _start(params, runs, results)):
        for result in [it for it in batch if is_seen(it.task_id)][: params.limit - len(listed)]:
            if found := runs.get(result.run_id):
                listed.append(_encoded(as_listed(found, reports, not result.is_unread)))
            yield
        if len(listed) == params.limit:
            break
        yield
    return listed


def mark_read(params: RunIds, results: ResultTable) -> Sliced[None]:
    if params.ids is not None:
        return results.mark_read(params.ids)
    for batch in results.find(Wanted(unread=True)):
        results.mark_read([each.run_id for each in batch])
        yield
    return None


async def as_html(params: Texts, workers: Workers) -> list[str]:
    return [await render(workers, text) for text in params.texts]


def as_listed(run: Run, reports: Reports, is_read: bool) -> ListedRun:
    name = reports.name_of(run.task_id)
    return ListedRun(**msgspec.structs.asdict(run), task_name=name, read=is_read, line=_line(run))


def _encoded(run: ListedRun) -> Raw:
    """A run at a time, since the whole answer may be large."""
    return Raw(msgspec.json.encode(run))


def _open_runs(params: RunQuery, runs: RunTable) -> list[Run]:
    """They come first, and have nothing to say yet."""
    if params.news or params.unread or params.search.strip() or params.before is not None:
        return []
    return runs.open(params.task_id, params.status, params.older_than, params.limit)


def _start(params: RunQuery, runs: RunTable, results: ResultTable) -> int | None:
    if params.older_than is not None and runs.get(params.older_than) is None:
        raise Why.noRun.error(params.older_than, at="olderThan")
    return results.seq_of(params.older_than) if params.older_than else None


def _line(run: Run) -> str:
    if run.status != "success" or run.quiet:
        return ""
    said = (run.plain or run.result or "")[: 10 * LINE_CHARACTERS]
    if run.data is not None and (not said or is_json(said)):
        pairs = run.data.items() if isinstance(run.data, dict) else []
        simple = [f"{name}: {it}" for name, it in pairs if type(it) in (str, int, float)]
        said = "\n".join(simple[:20]) or as_json(run.data)
    lines = [" ".join(each.split()) for each in said[: 10 * LINE_CHARACTERS].splitlines()]
    words = [each for each in lines if each and not re.fullmatch(r"https?://\S+", each)]
    return clip(" · ".join(words or lines), LINE_CHARACTERS)
