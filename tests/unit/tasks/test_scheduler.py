import pytest

from catcron.protocol.errors import CatcronError
from catcron.protocol.tasks import Outcome
from catcron.tasks.callers import USER
from tests.support.world import DAY, HOUR, MINUTE, SECOND, at

FAILURE = Outcome("error", "the model said no")
NOT_DELIVERED = Outcome("notDelivered")


def listened(world, *arguments, **options):
    task = world.create(*arguments, **options)
    world.listen(task)
    return task


def test_a_sleep_before_the_slot_does_not_move_it(world):
    task = listened(world, "58 22 * * *")
    world.wait(4 * HOUR)
    world.jump(8 * HOUR)
    world.wait(3 * HOUR)
    assert world.runs(task)[0].starttime == at("2027-01-08T22:58")


def test_three_days_asleep_make_one_run(world):
    task = listened(world, "0 9 * * *")
    world.jump(3 * DAY + 2 * HOUR)
    assert [job.slot for job in world.jobs] == [at("2027-01-08T09:00")]
    assert world.get(task).nextruntime == at("2027-01-12T09:00")


@pytest.mark.parametrize("meanwhile", ["nothing", "restart", "pause and resume"])
def test_a_clock_set_back_does_not_repeat_a_slot(world, meanwhile):
    task = listened(world, "0 9 * * *")
    world.wait(HOUR)
    world.jobs[0].end()
    world.jump(-HOUR)
    if meanwhile == "restart":
        world.crash()
    elif meanwhile == "pause and resume":
        world.update(task, enabled=False)
        world.update(task, enabled=True)
    world.wait(2 * HOUR)
    assert world.statuses(task) == ["success"]


def test_a_wrong_year_that_is_put_right_does_not_silence_tasks(world):
    task = world.create("0 9 * * *")
    world.jump(400 * DAY)
    world.crash(down_for=-400 * DAY)
    assert world.get(task).nextruntime == at("2027-01-08T09:00")


def test_a_slot_during_a_long_run_is_skipped(world):
    task = listened(world)
    world.wait(30 * SECOND + 65 * SECOND)
    world.run_now(task)
    world.jobs[0].end()
    assert world.statuses(task) == ["success", "skipped", "skipped"]
    assert world.get(task).last_run_status == "success"


def test_an_overdue_slot_survives_an_update_that_leaves_the_schedule_alone(world):
    task = listened(world)
    world.clock.wall += MINUTE
    world.update(task, name="renamed", crontab="*  *  *  *  *", enabled=True, nextruntime=5)
    world.tick()
    assert [job.slot for job in world.jobs] == [task.nextruntime]


def test_a_run_cut_short_by_a_crash_is_one_error_and_no_replay(world):
    task = listened(world, "0 9 * * *")
    world.wait(HOUR)
    world.crash()
    world.crash()
    world.listen(task)
    (run,) = world.runs(task)
    assert (run.status, len(world.jobs)) == ("error", 1)
    assert "interrupted" in run.error


def test_fifty_overdue_internal_tasks_run_once_each_a_few_at_a_time(world):
    tasks = [world.create("0 9 * * *", mode="internal") for _ in range(50)]
    world.crash(down_for=2 * DAY)
    while world.open_jobs:
        assert len(world.open_jobs) <= 3
        world.open_jobs[0].end()
    assert [world.statuses(task) for task in tasks] == [["success"]] * 50


def test_changes_made_during_a_run_stand(world):
    edited, removed = listened(world), listened(world)
    world.wait(MINUTE)
    world.update(edited, name="new", enabled=False)
    world.catalog.remove(USER, removed.id)
    (job,) = world.open_jobs
    job.end()
    task = world.get(edited)
    assert (task.name, task.nextruntime, task.last_run_status) == ("new", None, "success")
    assert world.catalog.find(USER, removed.id) is None


@pytest.mark.parametrize("while_stopped", [False, True])
def test_tasks_with_no_zone_follow_the_machine(world, while_stopped):
    following, fixed = world.create("0 9 * * *"), world.create("0 9 * * *", timezone="UTC")
    world.clock.zone_name = "Asia/Tokyo"
    world.crash() if while_stopped else world.tick()
    assert world.get(following).nextruntime == at("2027-01-09T09:00+09:00")
    assert world.get(fixed).nextruntime == at("2027-01-08T09:00")


def test_slots_collapse_into_a_waiting_run_that_outlives_a_restart(world):
    task = world.create(timeoutSeconds=5)
    world.wait(10 * MINUTE)
    world.crash()
    assert world.statuses(task) == ["waiting"]
    world.listen(task)
    world.wait(4 * SECOND)
    world.jobs[0].end()
    assert world.statuses(task) == ["success"]


def test_without_catch_up_old_slots_are_missed_and_a_fresh_one_runs(world):
    task = listened(world, catchUp=False)
    world.jump(HOUR)
    assert world.statuses(task) == ["missed", "running"]
    assert world.jobs[0].slot == at("2027-01-08T09:00")


def test_without_catch_up_a_waiting_run_is_missed_but_not_the_slot_after_it(world):
    task = world.create(catchUp=False)
    world.wait(100 * SECOND)
    world.listen(task)
    assert world.statuses(task) == ["missed", "running"]
    assert world.jobs[0].slot == at("2027-01-08T08:02")


def test_a_time_out_ends_the_run_and_a_late_answer_changes_nothing(world):
    task = listened(world, "@yearly", timeoutSeconds=1.5)
    world.run_now(task)
    world.jump(HOUR)  # Asleep, so the run has had no time.
    assert world.statuses(task) == ["running"]
    world.wait(1500)
    world.jobs[0].end()
    assert [run.error for run in world.runs(task)] == ["timed out after 1.5 s (timeoutSeconds)"]


def test_run_now_works_on_a_paused_task_and_does_not_move_the_schedule(world):
    paused, live = listened(world, enabled=False), listened(world)
    world.run_now(paused)
    world.run_now(live)
    assert [job.slot for job in world.jobs] == [None, None]
    assert (world.get(paused).nextruntime, world.get(live).nextruntime) == (None, live.nextruntime)


def test_pausing_drops_a_waiting_slot(world):
    task = world.create()
    world.wait(MINUTE)
    world.update(task, enabled=False)
    world.listen(task)
    assert (world.statuses(task), world.jobs) == (["skipped"], [])


def test_an_undelivered_trigger_tries_each_page_once_and_then_waits(world):
    task = world.create("@yearly")
    background, old, new = world.listen(task, background=True), *map(world.listen, [task] * 2)
    world.run_now(task)
    while world.open_jobs:
        world.open_jobs[0].end(NOT_DELIVERED)
    assert [job.page for job in world.jobs] == [background, new, old]
    assert world.statuses(task) == ["waiting"]
    world.listen(task, old)
    assert world.statuses(task) == ["running"]


def test_a_page_with_one_work_tab_takes_its_tasks_in_turn(world):
    frequent, rare = world.create("@yearly"), world.create("@yearly")
    world.listen(rare, world.listen(frequent, one_run_at_a_time=True))
    world.run_now(frequent)
    world.run_now(rare)
    assert world.statuses(rare) == ["waiting"]
    world.jobs[0].end()
    assert world.statuses(rare) == ["running"]


def fail_times(world, task, count, outcome=FAILURE):
    for _ in range(count):
        world.run_now(task)
        world.jobs[-1].end(outcome)


def test_ten_failures_in_a_row_pause_an_internal_task_and_say_so_once(world):
    task = world.create(mode="internal")
    fail_times(world, task, 9)
    fail_times(world, task, 1, Outcome("success"))
    fail_times(world, task, 9)
    fail_times(world, task, 20, Outcome("error", "offline", excused=True))
    assert world.get(task).enabled
    fail_times(world, task, 3)
    assert not world.get(task).enabled
    assert "the model said no" in world.get(task).paused_reason
    assert len(world.notices()) == 1
    assert world.update(task, enabled=True).paused_reason is None
    fail_times(world, task, 1)
    assert world.get(task).enabled


def test_notify_shows_the_answer_or_the_error(world):
    task = world.create(mode="internal", notify=True)
    for outcome in (Outcome("success", result="All well"), Outcome("skipped", "same"), FAILURE):
        fail_times(world, task, 1, outcome)
    assert [n.message for n in world.notices()] == ["All well", "Failed: the model said no"]


def test_history_is_bounded_and_skips_cannot_push_out_real_runs(world):
    task = listened(world, "@yearly")
    fail_times(world, task, 520)
    assert world.store.database.value("SELECT count(*) FROM runs") == 500
    world.run_now(task)
    for _ in range(600):
        world.run_now(task)
    statuses = world.statuses(task)
    assert (len(statuses), statuses.count("skipped"), statuses.count("running")) == (500, 50, 1)


def test_a_failed_commit_starts_nothing_and_loses_nothing(world):
    ended, due = listened(world, "@yearly"), listened(world)
    world.run_now(ended)
    world.store.database.run("PRAGMA query_only = ON")
    with pytest.raises(CatcronError):
        world.jump(MINUTE)
    with pytest.raises(CatcronError):
        world.jobs[0].end()
    assert len(world.jobs) == 1
    world.store.database.run("PRAGMA query_only = OFF")
    world.tick()
    assert (world.statuses(ended), world.statuses(due)) == (["success"], ["running"])


def test_runs_that_have_ended_but_await_their_record_make_no_slot_be_skipped(world):
    tasks = [listened(world) for _ in range(300)]
    world.wait(MINUTE)
    for job in reversed(world.open_jobs):
        job.end(tick=False)

    world.jump(MINUTE)

    assert {tuple(world.statuses(task)) for task in tasks} == {("success", "running")}
