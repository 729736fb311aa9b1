"""The Results page: the news by day, with repeats and quiet runs folded away."""

from collections import Counter
from datetime import date, datetime, time, timedelta
from typing import Annotated

from msgspec import Meta

from catcron.engine.results.handlers import Search
from catcron.engine.results.stories import story_of
from catcron.protocol.results import Day, Feed, RunCount, Tile
from catcron.protocol.structs import Params
from catcron.rpc.slices import Sliced
from catcron.store.results import Result, Wanted
from catcron.store.tables import Store
from catcron.tasks.clock import Clock
from catcron.tasks.trends import trend_of

# So that a task that speaks each minute leaves room for the others.
STORIES_A_TASK_A_DAY = 5
RUNS_READ_FOR_A_STORY = 100
QUIET_TASKS_NAMED = 100
TILES = 6


class FeedQuery(Params):
    task_id: str | None = None
    search: Search = ""
    unread: bool = False
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100
    # The days whose quiet runs are to be told apart by task.
    unfolded: Annotated[list[date], Meta(max_length=100)] = []


class _Folds:
    """One day's news, taken newest first. A run that says what its task's next said joins that."""

    def __init__(self, most_a_task: int | None) -> None:
        self.groups: list[list[Result]] = []
        self.left_out: Counter[str] = Counter()
        self._most_a_task = most_a_task
        self._shown: Counter[str] = Counter()
        self._latest: dict[str, list[Result]] = {}

    def joins(self, result: Result) -> bool:
        group = self._latest.get(result.task_id)
        is_same = group and (group[0].status, group[0].digest) == (result.status, result.digest)
        # With no words, its news is its watch's change.
        if group and is_same and result.digest:
            group.append(result)
            return True
        if self._shown[result.task_id] == self._most_a_task:
            self.left_out[result.task_id] += 1
            self._latest.pop(result.task_id, None)
            return True
        return False

    def begin(self, result: Result) -> None:
        self._shown[result.task_id] += 1
        self._latest[result.task_id] = [result]
        self.groups.append(self._latest[result.task_id])


def feed(params: FeedQuery, store: Store, clock: Clock) -> Sliced[Feed]:
    is_sifted = params.unread or bool(params.search.strip())
    by_day, has_more = yield from _gather(params, store, clock, is_sifted)
    days = []
    for day, folds in by_day.items():
        more = [RunCount(it, store.reports.name_of(it), n) for it, n in folds.left_out.items()]
        days.append(shown := Day(day, [], more, 0))
        for group in folds.groups:
            shown.stories += filter(None, [story_of(group, store)])
            yield
        if not is_sifted:
            _count_quiet(shown, params, store, clock)
            yield
    tiles = []
    for task_id in [] if is_sifted else _tasks_with_tiles(params, store):
        if (record := store.tasks.get(task_id)) and (trend := trend_of(record.task, store, clock)):
            tiles.append(Tile(task_id, record.task.name, trend))
        yield
    days = [day for day in days if day.stories or day.quiet]
    return Feed(days, has_more, store.results.count_unread(), tiles)


def _gather(
    params: FeedQuery, store: Store, clock: Clock, is_sifted: bool
) -> Sliced[tuple[dict[date, _Folds], bool]]:
    """And whether there is older news."""
    most_a_task = None if params.task_id or is_sifted else STORIES_A_TASK_A_DAY
    by_day, zone = {clock.today(): _Folds(most_a_task)}, clock.zone()
    stories = runs = 0
    wanted = Wanted(params.task_id, search=params.search, news=True, unread=params.unread)
    for batch in store.results.find(wanted):
        for result in batch:
            if (runs := runs + 1) > params.limit * RUNS_READ_FOR_A_STORY:
                return by_day, True
            day = datetime.fromtimestamp(result.time / 1000, zone).date()
            folds = by_day.get(day) or by_day.setdefault(day, _Folds(most_a_task))
            if not folds.joins(result):
                if (stories := stories + 1) > params.limit:
                    return by_day, True
                folds.begin(result)
        yield
    return by_day, False


def _count_quiet(shown: Day, params: FeedQuery, store: Store, clock: Clock) -> None:
    since, before = (
        int(datetime.combine(day, time(), clock.zone()).timestamp() * 1000)
        for day in (shown.day, shown.day + timedelta(days=1))
    )
    shown.quiet = store.results.count_quiet(since, before, params.task_id)
    if shown.day in params.unfolded:
        counts = store.results.quiet_runs(since, before)
        own = [each for each in counts if params.task_id in (None, each[0])]
        # A missed slot matters more than an unchanged page.
        own.sort(key=lambda each: (each[1] != "missed", -each[2]))
        shown.quiet_tasks = [
            RunCount(task_id, store.reports.name_of(task_id), count, status)
            for task_id, status, count in own[:QUIET_TASKS_NAMED]
        ]


def _tasks_with_tiles(params: FeedQuery, store: Store) -> list[str]:
    return [params.task_id] if params.task_id else store.series.newest_tasks(TILES)[::-1]
