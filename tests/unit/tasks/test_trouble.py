"""A task in trouble is heard of, and one that could never be heard of is refused."""

import pytest

from catcron.protocol.errors import CatcronError
from catcron.protocol.tasks import Outcome
from catcron.tasks.agenda import trouble_at
from tests.support.world import DAY, HOUR, MINUTE, at


def told(world):
    return [notice.message.split(":")[0] for notice in world.notices()]


def is_failing(world, task):
    return trouble_at(world.store.tasks.get(task.id)) is not None


def fail(world, task, *errors):
    """The errors that the user is told of."""
    for error in errors:
        world.run_now(task)
        world.jobs[-1].end(Outcome("error", error, excused=True))
    return [notice.message.removeprefix("Failed: ") for notice in world.notices()]


def test_a_week_with_no_listener_is_told_once_and_is_failing_until_it_runs(world):
    task = world.create("0 9 * * *", notify=True, notifyOn="error")
    world.wait(task.nextruntime - world.clock.now() + 59 * MINUTE)
    assert (told(world), is_failing(world, task)) == ([], False)
    world.crash()
    world.wait(7 * DAY)
    assert (told(world), is_failing(world, task)) == (["Overdue"], True)
    assert world.get(task).overdue_since == task.nextruntime + HOUR

    world.listen(task)
    assert (world.get(task).overdue_since, is_failing(world, task)) == (None, False)
    world.jobs[0].end()
    assert told(world) == ["Working again."]


def test_a_model_s_run_is_overdue_without_its_tools_but_not_in_the_queue(world):
    tool = {"name": "t", "description": "d", "parameters": {"type": "object"}}
    needy = world.create("@manual", mode="internal", tools=[tool])
    queued = [world.create("@manual", mode="internal", timeoutSeconds=86_400) for _ in range(4)]
    for task in (needy, *queued):
        world.run_now(task)
    world.wait(2 * HOUR)
    assert [is_failing(world, task) for task in (needy, queued[-1])] == [True, False]


def test_a_cancel_ends_the_overdue_state(world):
    task = world.create("@manual")
    world.run_now(task)
    world.wait(2 * HOUR)
    world.scheduler.cancel(world.store.tasks.get(task.id))
    assert not is_failing(world, task)
    assert world.runs(task)[-1].reason.code == "cancelled"


def test_each_new_cause_is_told_but_not_one_that_differs_only_in_its_numbers(world):
    task = world.create("@manual", mode="internal", notify=True)
    causes = [
        "a.example answered HTTP 401",
        "a.example answered HTTP 503",
        "残高不足 req_7f3 12:01",
    ]
    assert fail(world, task, causes[0], *causes, "残高不足 req_91c 13:05", causes[0]) == causes


def test_a_failure_that_is_worded_anew_each_time_is_told_once_a_day(world):
    task = world.create("@manual", mode="internal", notify=True)
    assert fail(world, task, *"abcde") == list("abc")
    world.jump(DAY)
    assert fail(world, task, *"aef") == ["e"]


def test_a_cancel_does_not_hide_why_a_task_is_failing(world):
    task = world.create("@manual", mode="internal")
    fail(world, task, "HTTP 401")
    world.run_now(task)
    world.scheduler.cancel(world.store.tasks.get(task.id))
    world.tick()
    assert (world.get(task).last_run_error, is_failing(world, task)) == ("HTTP 401", True)
    assert world.runs(task)[-1].error == "cancelled"


@pytest.mark.parametrize(
    ("options", "refusal"),
    [
        ({"until": at("2027-01-07T08:00")}, "until: that time has passed"),
        ({"crontab": "0 9 * * *", "until": at("2027-01-08T08:30")}, "until: it comes before"),
        ({"timezone": "Asia/Tokyo"}, "has passed; it is now 2027-01-08 17:00:30 there"),
        ({"mode": "notice", "notifyOn": "error"}, "a reminder cannot fail"),
    ],
)
def test_a_task_that_would_never_be_heard_of_is_refused(world, options, refusal):
    task = world.create("@at 2027-01-08 15:00")
    with pytest.raises(CatcronError, match=refusal):
        world.create(**{"crontab": task.crontab} | options)
    with pytest.raises(CatcronError, match=refusal):
        world.update(task, **options)
    assert world.get(task) == task


def test_a_task_that_has_ended_can_still_be_edited(world):
    task = world.create("@at 2027-01-08 09:00", mode="notice", until=at("2027-01-08T10:00"))
    world.wait(DAY)
    assert world.update(task, name="done", timezone="Asia/Tokyo").name == "done"


def test_a_reminder_that_the_machine_s_new_zone_has_passed_fires_at_once(world):
    task = world.create("@at 2027-01-08 15:00", mode="notice", prompt="Call")
    world.clock.zone_name = "Asia/Tokyo"
    world.wait(MINUTE)
    assert (told(world), world.get(task).nextruntime) == (["Call"], None)
