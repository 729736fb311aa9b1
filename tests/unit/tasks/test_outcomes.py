"""What follows from the end of a run: another try, a word to the user, the next stage."""

import pytest

from catcron.protocol.tasks import Handover, Outcome
from catcron.protocol.watch import Change
from tests.support.world import DAY, HOUR, MINUTE, SECOND

FAILURE = Outcome("error", "no")
CHANGED = Handover(result="5 → 6", change=Change("-5\n+6", "6"), report="six", watched="6")
UNCHANGED = Outcome("unchanged", "the watched page is unchanged")
WATCH = {"url": "https://a.example/"}


def told(world):
    return [notice.message for notice in world.notices()]


def failing_daily(world, **options):
    """Its slot has just failed."""
    task = world.create("0 9 * * *", mode="internal", notify=True, **options)
    world.wait(task.nextruntime - world.clock.now())
    world.jobs[-1].end(FAILURE)
    return task


def test_tries_double_their_delay_outlive_a_restart_and_only_the_last_speaks(world):
    task = failing_daily(world, retry={"times": 2})
    world.crash()
    world.wait(MINUTE)
    world.jobs[1].end(FAILURE)
    assert told(world) == []
    world.wait(2 * MINUTE)
    world.jobs[2].end(FAILURE)
    world.wait(HOUR)

    tries = [
        (run.attempt, run.scheduled_at, run.starttime - task.nextruntime)
        for run in world.runs(task)
    ]
    slot = task.nextruntime
    assert tries == [(None, slot, 0), (2, slot, MINUTE), (3, slot, 3 * MINUTE)]
    assert told(world) == ["Failed: no"]
    assert world.store.tasks.get(task.id).ledger.failures == 1


def test_a_try_that_succeeds_is_a_plain_success(world):
    failing_daily(world, retry={"times": 5, "delaySeconds": 1})
    world.wait(SECOND)
    world.jobs[1].end(Outcome("success", result="fine"))
    assert told(world) == ["fine"]


def test_a_try_gives_way_to_the_next_slot_and_its_failure_is_then_told(world):
    task = failing_daily(world, retry={"times": 1})
    world.jump(DAY)
    assert world.statuses(task) == ["error", "skipped", "running"]
    assert (world.jobs[1].slot, told(world)) == (task.nextruntime + DAY, ["Failed: no"])


def test_no_try_is_planned_past_the_next_slot(world):
    task = failing_daily(world, retry={"times": 1, "delaySeconds": 86_400})
    assert (world.statuses(task), told(world)) == (["error"], ["Failed: no"])


def test_a_pause_drops_a_pending_try(world):
    task = failing_daily(world, retry={"times": 1})
    world.update(task, enabled=False)
    world.wait(HOUR)
    assert world.statuses(task) == ["error", "skipped"]


@pytest.mark.parametrize(
    ("ending", "is_retried"), [("cancel", False), ("crash", False), ("time-out", True)]
)
def test_a_run_that_may_have_had_its_effect_is_not_tried_again(world, ending, is_retried):
    task = world.create("@manual", mode="internal", retry={"times": 1}, timeoutSeconds=5)
    world.run_now(task, "the input")
    if ending == "cancel":
        world.scheduler.cancel(world.store.tasks.get(task.id))
    elif ending == "crash":
        world.crash()
    world.wait(HOUR)
    assert [job.given.input for job in world.jobs] == ["the input"] * (1 + is_retried)


def test_a_script_may_name_the_time_of_its_next_try_but_not_at_once(world):
    task = world.create("@manual")
    world.listen(task)
    world.run_now(task)
    world.jobs[0].end(Outcome("error", "later", retry_at=0))
    world.wait(MINUTE)
    assert (world.jobs[1].started_at - world.jobs[0].started_at, world.jobs[1].attempt) == (5000, 2)


@pytest.mark.parametrize(
    ("notify_on", "messages"),
    [
        ("always", ["Done.", "news", '{"n":0}', "Failed: no", "Working again.\n\nDone."]),
        ("news", ["news", '{"n":0}', "Failed: no", "Working again."]),
        ("error", ["Failed: no", "Working again."]),
    ],
)
def test_what_is_said_and_a_task_that_keeps_failing_says_so_once(world, notify_on, messages):
    task, heard = world.create("@manual", mode="internal", notify=True, notifyOn=notify_on), []
    nothing, quiet = Outcome("success"), Outcome("success", result="nothing new", quiet=True)
    news, data = Outcome("success", result="news"), Outcome("success", data={"n": 0})
    for outcome in (nothing, quiet, news, data, FAILURE, FAILURE, nothing):
        world.run_now(task)
        world.jobs[-1].end(outcome)
        world.crash()
        heard += told(world)
    assert heard == messages


def test_a_notice_needs_no_page_and_no_model(world):
    task = world.create("@at 2027-01-08 09:00", mode="notice", prompt="Feed the cat")
    world.crash(down_for=DAY)
    assert [(run.status, run.result) for run in world.runs(task)] == [("success", "Feed the cat")]
    assert (told(world), world.jobs) == (["Feed the cat"], [])


def test_a_waiting_run_follows_its_task_into_notice_mode(world):
    task = world.create("@manual", name="Tea")
    world.run_now(task)
    world.update(task, mode="notice")
    world.tick()
    assert [run.result for run in world.runs(task)] == ["Tea"]


def test_two_inputs_never_share_a_run(world):
    task = world.create("@manual")
    runs = [world.run_now(task, given) for given in ("one", None, "one", "two")]
    world.listen(task)
    assert len({run.id for run in runs[:3]}) == 1
    assert (runs[3].status, [job.given.input for job in world.jobs]) == ("skipped", ["one"])


def test_a_spent_budget_is_told_once_a_day(world):
    world.spent_budget = "the limit is reached"
    for _ in range(3):
        world.create("0 * * * *", mode="internal")
    world.wait(10 * HOUR)
    world.crash()
    world.wait(HOUR)
    assert told(world) == ["Runs are skipped for now: the limit is reached"]
    world.wait(DAY)
    assert len(told(world)) == 1


def test_a_watch_is_read_while_every_model_is_busy_and_its_change_waits_its_turn(world):
    for _ in range(3):
        world.run_now(world.create("@manual", mode="internal"))
    task = world.create("@manual", mode="internal", watch=WATCH)
    world.run_now(task)
    world.see(CHANGED)
    assert world.statuses(task) == ["waiting"]
    world.jobs[0].end()
    assert world.jobs[-1].given.finding.report == "six"


def test_a_change_outlives_a_restart_and_moves_the_baseline_only_once_it_is_handled(world):
    task = world.create("@manual", watch=WATCH)
    world.run_now(task)
    world.see(CHANGED)
    world.crash()
    world.listen(task)
    assert world.jobs[0].given.change == CHANGED.change
    world.jobs[0].end(FAILURE)
    assert world.store.tasks.watched_text(task.id) is None
    world.run_now(task)
    world.see(CHANGED)
    world.jobs[1].end()
    assert world.store.tasks.watched_text(task.id) == "6"


def test_a_blind_watch_says_so_once_and_again_when_it_sees(world):
    task = world.create("@manual", mode="notice", watch=WATCH)
    for outcome in (UNCHANGED, FAILURE, FAILURE, UNCHANGED):
        world.run_now(task)
        world.see(outcome)
    assert (told(world), world.get(task).last_run_error) == (["Failed: no", "Working again."], None)
    world.run_now(task)
    world.see(CHANGED)
    assert told(world) == ["5 → 6"]


def test_a_slow_look_does_not_make_its_own_change_late(world):
    task = world.create("0 9 * * *", watch=WATCH, catchUp=False)
    world.listen(task)
    world.wait(task.nextruntime - world.clock.now() + 90 * SECOND)
    world.see(CHANGED)
    assert [job.given.change for job in world.jobs] == [CHANGED.change]


def test_a_failure_is_told_when_the_page_skips_the_next_try(world):
    task = world.create("@manual", notify=True, retry={"times": 2})
    world.listen(task)
    world.run_now(task)
    world.jobs[0].end(FAILURE)
    world.wait(MINUTE)
    world.jobs[1].end(Outcome("skipped", "still going"))
    assert told(world) == ["Failed: no"]


def test_cancelling_a_watch_s_run_says_nothing_and_keeps_the_baseline(world):
    task = world.create("@manual", mode="internal", notify=True, watch=WATCH)
    world.run_now(task)
    world.see(CHANGED)
    world.scheduler.cancel(world.store.tasks.get(task.id))
    world.tick()
    assert (told(world), world.store.tasks.watched_text(task.id)) == ([], None)
