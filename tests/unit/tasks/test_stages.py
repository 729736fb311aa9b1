"""What the stages of a run share, and how a run waits between them."""

import asyncio
import io
from types import SimpleNamespace

import pytest

from catcron.engine.stages.async_stage import AsyncStage
from catcron.protocol.reasons import Why
from catcron.protocol.tasks import Handover, Outcome
from tests.support.world import HOUR, MINUTE, SECOND

CHANGED = Handover(result="5 → 6", watched="6")
WATCH = {"url": "https://a.example/"}


def in_its_watch(world, **options):
    task = world.create("@manual", watch=WATCH, **options)
    world.run_now(task)
    return task


def occupy_the_models(world):
    for _ in range(3):
        world.run_now(world.create("@manual", mode="internal"))


@pytest.mark.parametrize("mode", ["internal", "event"])
def test_a_watch_and_what_follows_share_one_time_limit(world, mode):
    task = in_its_watch(world, mode=mode, timeoutSeconds=5)
    if mode == "event":
        world.listen(task)
    world.wait(3 * SECOND)
    world.see(CHANGED)
    world.wait(2 * SECOND - 1)
    assert world.statuses(task) == ["running"]
    world.wait(1)
    assert world.runs(task)[0].error == "timed out after 5 s (timeoutSeconds)"


def test_a_wait_between_stages_uses_none_of_the_time_and_a_restart_gives_none_back(world):
    task = in_its_watch(world, timeoutSeconds=5)
    world.wait(3 * SECOND)
    world.see(CHANGED)
    world.wait(10 * MINUTE)
    world.crash()
    world.listen(task)
    world.wait(2 * SECOND - 1)
    assert world.statuses(task) == ["running"]
    world.wait(1)
    assert world.statuses(task) == ["error"]


def test_a_retry_starts_at_the_first_stage_with_the_whole_time_limit(world):
    task = in_its_watch(world, mode="internal", timeoutSeconds=5, retry={"times": 1})
    world.wait(4 * SECOND)
    world.see(CHANGED)
    world.jobs[0].end(Outcome("error", "no"))
    world.wait(MINUTE + 4 * SECOND)
    assert (world.statuses(task), len(world.looks)) == (["error", "running"], 1)


def test_a_tab_passes_to_the_next_stage_and_closes_when_the_run_ends(world):
    occupy_the_models(world)
    in_its_watch(world, mode="internal")
    tab = world.watch_scope.tab(io.StringIO)
    world.see(CHANGED)
    world.jobs[0].end()
    assert (world.jobs[-1].scope.tab(io.StringIO), tab.closed) == (tab, False)
    world.jobs[-1].end()
    assert tab.closed


@pytest.mark.parametrize("ending", ["cancelled", "removed", "no listener", "timed out"])
def test_a_run_leaves_no_tab_open(world, ending):
    occupy_the_models(world)
    mode = "event" if ending == "no listener" else "internal"
    task = in_its_watch(world, mode=mode, timeoutSeconds=5)
    tab = world.watch_scope.tab(io.StringIO)
    if ending == "timed out":
        world.wait(5 * SECOND)
    else:
        world.see(CHANGED)
    if ending == "cancelled":
        world.scheduler.cancel(world.store.tasks.get(task.id))
    elif ending == "removed":
        world.catalog.removal.remove_task(task.id)
    world.tick()
    assert tab.closed


def test_a_spent_budget_skips_the_run_before_its_watch_is_read(world):
    world.spent_budget = "the budget is spent"
    task = in_its_watch(world, mode="internal")
    assert (world.statuses(task), world.looks) == (["skipped"], [])


def test_a_run_waits_for_a_browser_is_told_as_overdue_and_starts_when_one_opens(world):
    task = world.create("@manual", mode="internal", browserHosts=["a.example"], notify=True)
    world.run_now(task)
    world.wait(HOUR)
    world.crash()
    assert (world.statuses(task), world.jobs, len(world.notices())) == (["waiting"], [], 1)
    assert world.get(task).overdue_since
    world.has_browser = True
    world.tick()
    assert (world.statuses(task), world.get(task).overdue_since) == (["running"], None)


def test_a_waiting_run_starts_once_an_edit_takes_its_need_away(world):
    task = world.create("@manual", mode="notice", watch=WATCH | {"browser": True})
    world.run_now(task)
    assert world.looks == []
    world.update(task, watch=WATCH)
    world.tick()
    assert len(world.looks) == 1


def test_what_was_found_on_a_page_that_is_no_longer_watched_is_not_handed_on(world):
    task = in_its_watch(world, mode="notice")
    world.update(task, watch={"url": "https://b.example/"})
    world.see(CHANGED)
    assert (world.notices(), len(world.looks)) == ([], 1)
    assert world.store.tasks.watched_text(task.id) is None


@pytest.mark.parametrize(
    ("error", "words"), [(Why.workerDied.error(), Why.workerDied()), (KeyError(), "KeyError()")]
)
def test_a_stage_that_raises_ends_its_run_at_once(error, words):
    class Failing(AsyncStage):
        async def perform(self, scope):
            raise error

    async def answer():
        given = asyncio.Future()
        Failing().start(SimpleNamespace(run=SimpleNamespace(id="r")), given.set_result)
        return await asyncio.wait_for(given, 30)

    assert asyncio.run(answer()) == Outcome("error", words, cut_short=True)
