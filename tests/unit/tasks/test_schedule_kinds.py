"""`@at`, `@every`, `@manual`, `once` in its first period, `until` and jitter, on a fake clock."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from catcron.cli.schedule.when import read_when, split_when
from catcron.protocol.errors import CatcronError
from catcron.tasks.schedules import read_schedule
from tests.support.world import DAY, HOUR, MINUTE, SECOND, at


def let_run(world, duration, step=MINUTE):
    for _ in range(duration // step):
        world.wait(step)
        for job in world.open_jobs:
            job.end()


@pytest.mark.parametrize(
    ("crontab", "zone", "slot"),
    [
        ("@at 2027-01-09T15:00", "Asia/Tokyo", "2027-01-09T15:00+09:00"),
        ("＠AT　２０２７／１／９　９：０５：３０", "asia/tokyo", "2027-01-09T09:05:30+09:00"),
        ("@at 2027-01-09 15:00 -05:00", "Asia/Tokyo", "2027-01-09T15:00-05:00"),
        ("@at 2027-01-09T15:00:00.000Z", "America/New York", "2027-01-09T15:00"),
        ("@at 2027-03-14 02:30", "America/New_York", "2027-03-14T03:00-04:00"),
        ("@at 2027-11-07 01:30", "America/New_York", "2027-11-07T01:30-04:00"),
    ],
)
def test_at_is_placed_in_its_zone(world, crontab, zone, slot):
    assert world.create(crontab, timezone=zone).nextruntime == at(slot)


def test_at_fires_once_through_a_crash_and_a_clock_set_back_and_the_task_stays(world):
    task = world.create("@at 2027-01-08 09:00", mode="internal", name="once")
    world.crash(down_for=2 * HOUR)
    world.jobs[0].end()
    world.jump(-2 * HOUR)
    world.update(task, enabled=False)
    world.update(task, enabled=True)
    world.wait(400 * DAY)

    again = world.create("@at 2027-01-08 09:00", mode="internal", name="once")
    assert (again.id, again.enabled, again.nextruntime) == (task.id, True, None)
    assert world.statuses(task) == ["success"]
    assert world.update(task, name="renamed").name == "renamed"


def test_a_time_that_has_passed_is_refused_for_a_new_task_and_a_new_schedule(world):
    with pytest.raises(CatcronError, match="has passed; it is now 2027-01-08 17:00:30 there"):
        world.create("@at 2027-01-08 16:00", timezone="Asia/Tokyo")
    task = world.create()
    with pytest.raises(CatcronError, match="has passed"):
        world.update(task, crontab="@at 2027-01-08 08:00")
    assert world.get(task) == task


@pytest.mark.parametrize(
    ("crontab", "cause"),
    [
        ("@at 2027-01-09", "date and time"),
        ("@at 2027-02-30 09:00", "not a real time"),
        ("@at 9999-01-01 00:00", "the year"),
        ("@at", "date and time"),
        ("@every 90", "such as 45s"),
        ("@every 500ms", "such as 45s"),
        ("@every 1 month", "such as 45s"),
        ("@every 0.5s", "such as 45s"),
        ("@every -5m", "such as 45s"),
        ("@every 0m", "from 1 s"),
        ("@manual 5", "@manual"),
    ],
)
def test_a_bad_schedule_says_what_is_wrong(crontab, cause):
    with pytest.raises(CatcronError, match=f"^crontab: .*{cause}"):
        read_schedule(crontab)


@pytest.mark.parametrize(
    "typed", ["1h30m", "1h 30m", "1.5h", "90 Minutes", "1 hour, 30 min", "5400s"]
)
def test_an_interval_as_typed_is_the_clean_one(typed):
    assert read_schedule(f"@every {typed}") == read_schedule("@every 90m")


def test_every_keeps_to_its_start_through_sleep_a_crash_a_pause_and_a_respelling(world):
    start, task = world.clock.now(), world.create("@every 90m", mode="internal")
    world.jump(100 * MINUTE)
    world.crash(down_for=5 * MINUTE)
    world.update(task, enabled=False)
    world.update(task, enabled=True, crontab="@every 1h30m")
    let_run(world, 3 * HOUR)
    assert [(job.slot - start) / MINUTE for job in world.jobs] == [90, 180, 270]
    assert world.update(task, crontab="@every 1h").nextruntime == world.clock.now() + HOUR


def test_a_model_may_not_be_asked_more_than_once_a_minute(world):
    with pytest.raises(CatcronError, match="once a minute"):
        world.create("@every 59s", mode="internal")


def test_manual_runs_only_by_hand(world):
    task = world.create("@manual", mode="internal")
    world.wait(400 * DAY)
    assert (task.nextruntime, world.jobs) == (None, [])
    world.run_now(task)
    assert world.statuses(task) == ["running"]


@pytest.mark.parametrize(
    ("crontab", "slots"),
    [
        ("* * once * *", ["2027-01-08T08:01", "2027-01-09T00:00"]),
        ("* 1-3 once * *", ["2027-01-09T01:00", "2027-01-10T01:00"]),
        ("30 7,9 * * once", ["2027-01-08T09:30", "2027-01-11T07:30"]),
        ("0 9 * once *", ["2027-01-08T09:00", "2027-02-01T09:00"]),
    ],
)
def test_a_new_once_task_runs_in_the_period_that_has_begun(world, crontab, slots):
    task = world.create(crontab, mode="internal")
    world.crash()
    assert world.get(task).nextruntime == at(slots[0])
    world.wait(at(slots[0]) - world.clock.now())
    world.jobs[0].end()
    world.update(task, enabled=False)
    assert world.update(task, enabled=True).nextruntime == at(slots[1])


def test_no_slot_after_until_fires_and_a_later_until_revives_the_task(world):
    task = world.create(mode="internal", until=at("2027-01-08T08:03"))
    let_run(world, 10 * MINUTE)
    assert (len(world.jobs), world.get(task).nextruntime) == (3, None)
    assert world.update(task, until=None).nextruntime == at("2027-01-08T08:11")
    with pytest.raises(CatcronError, match="milliseconds, not seconds"):
        world.update(task, until=1_900_000_000)


def test_jitter_delays_each_slot_without_losing_one_and_is_drawn_once(world):
    task = world.create(mode="internal", jitterSeconds=3600)
    world.crash()
    world.update(task, name="renamed")
    assert world.get(task).nextruntime == task.nextruntime
    let_run(world, 31 * MINUTE, step=SECOND)

    jobs = world.jobs[:30]
    assert [job.slot for job in jobs] == [at("2027-01-08T08:01") + n * MINUTE for n in range(30)]
    delays = {job.started_at - job.slot for job in jobs}
    assert len(delays) > 20
    assert all(0 <= delay < MINUTE for delay in delays)


def test_jitter_is_not_lateness(world):
    task = world.create("@daily", catchUp=False, jitterSeconds=80_000)
    world.wait(task.nextruntime - world.clock.now() + 30 * SECOND)
    world.listen(task)
    assert [job.slot for job in world.jobs] == [at("2027-01-09T00:00")]


def test_a_clock_that_was_briefly_ahead_silences_nothing_and_repeats_nothing(world):
    task = world.create("* * * * * *")
    world.listen(task)
    world.jump(9 * HOUR)
    world.jobs[0].end()
    let_run(world, 5 * SECOND, step=SECOND)
    world.jump(-9 * HOUR)
    let_run(world, 5 * SECOND, step=SECOND)
    assert len(world.jobs) == 11

    world.jump(9 * HOUR - 7 * SECOND)
    world.open_jobs[0].end()
    let_run(world, 10 * SECOND, step=SECOND)
    slots = [job.slot for job in world.jobs]
    assert len(set(slots)) == len(slots) == 20


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("in 20m", "2027-03-13T10:20-05:00"),
        ("In 1 day", "2027-03-14T11:00-04:00"),
        ("15:00", "2027-03-13T15:00-05:00"),
        ("at 9.30", "2027-03-14T09:30-04:00"),
        ("tomorrow at 3 PM", "2027-03-14T15:00-04:00"),
        ("today 12pm", "2027-03-13T12:00-05:00"),
        ("sat 9:00", "2027-03-20T09:00-04:00"),
        ("on Monday, 12am", "2027-03-15T00:00-04:00"),
        ("２０２７／４／１ ８：００", "2027-04-01T08:00-04:00"),
        ("2027-04-01T08:00", "2027-04-01T08:00-04:00"),
    ],
)
def test_a_reminder_s_time_as_people_type_it(typed, meant):
    now = datetime(2027, 3, 13, 10, tzinfo=ZoneInfo("America/New_York"))
    assert read_when(typed, now).isoformat(timespec="minutes") == meant


@pytest.mark.parametrize(
    "typed", ["tomorrow", "tomorrow 3", "13pm", "25:00", "1/2 9:00", "soon", ""]
)
def test_a_reminder_s_time_is_never_guessed(typed):
    with pytest.raises(CatcronError, match=f"^“{typed}”: "):
        read_when(typed, datetime(2027, 3, 13, 10))


@pytest.mark.parametrize(
    ("words", "meant", "text"),
    [
        (["3:00", "pm", "call", "home"], "13 15:00", "call home"),
        (["tomorrow", "at", "9:00", "call"], "14 09:00", "call"),
        (["in", "1", "hour", "30", "minutes", "tea"], "13 11:30", "tea"),
        (["in 20m", "5", "minutes", "of", "rest"], "13 10:20", "5 minutes of rest"),
        (["15:00", "am", "I", "done?"], "13 15:00", "am I done?"),
        (["23:59", "tomorrow", "Call"], "14 23:59", "Call"),
        (["3:00", "p.m.", "Call"], "13 15:00", "Call"),
        (["3", "P.M.,", "on", "mon", "Call"], "15 15:00", "Call"),
        (["at", "11:00", "Tuesday:", "Call"], "16 11:00", "Call"),
        (["tomorrow 3:00", "pm", "Call"], "14 15:00", "Call"),
        (["11:00", "2027-03-20", "Call"], "20 11:00", "Call"),
        (["1h", "30m", "Call"], "13 11:30", "Call"),
        (["11:00", "tomorrow is the day"], "13 11:00", "tomorrow is the day"),
        (["11:00", "Monday's", "notes"], "13 11:00", "Monday's notes"),
        (["11:00", "a", "march", "in", "town"], "13 11:00", "a march in town"),
    ],
)
def test_a_reminder_s_time_needs_no_quotes(words, meant, text):
    moment, rest = split_when(words, datetime(2027, 3, 13, 10))
    assert (f"{moment:%d %H:%M}", " ".join(rest)) == (meant, text)


@pytest.mark.parametrize(
    "typed",
    [
        "9:00 sun cream",
        "9:00 next Friday Call",
        "9:00 tonight Call",
        "9:00 in the evening Call",
        "9:00 at night Call",
        "9:00 the day after tomorrow Call",
        "9:00 Jan 5 Call",
        "9:00 on 5 January Call",
        "9:00 on the 5th Call",
        "9:00 1/5 Call",
        "9:00 in 2 days Call",
        "9:00 every day Call",
        "9:00 tomorrow morning Call",
        "fri 9:00 next week Call",
        "9:00 UTC Call",
        "9:00 +09:00 Call",
        "9:00 Asia/Tokyo Call",
        "15:00 pm Call",
        "in 2 days at 9:00 Call",
        "in 1 hour and 30 minutes Call",
        "in 1 hour and a half Call",
        "9:00 明日 電話",
    ],
)
def test_a_reminder_whose_text_may_begin_with_more_of_its_time_is_refused(typed):
    with pytest.raises(CatcronError, match="is part of the time"):
        split_when(typed.split(), datetime(2027, 3, 13, 10))
