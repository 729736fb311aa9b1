import itertools
import json
import random
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from catcron.protocol.errors import CatcronError
from catcron.tasks.clock import Clock
from catcron.tasks.schedules import read_schedule
from catcron.tasks.schedules.cron_syntax import parse
from catcron.tasks.schedules.cron_times import next_slot
from tests.support.world import at

CASES = json.loads(Path(__file__).with_name("cron_cases.json").read_text())
ODD_ZONES = [
    *("Australia/Lord_Howe", "America/Santiago", "America/Havana", "Asia/Beirut", "Africa/Cairo"),
    *("Pacific/Chatham", "America/St_Johns", "Antarctica/Troll", "Europe/Dublin", "America/Nuuk"),
]


def slots(crontab, after, count, zone="UTC"):
    moment, zone = at(after), ZoneInfo(zone)
    times = [moment := next_slot(parse(crontab), zone, moment) for _ in range(count)]
    return [datetime.fromtimestamp(time / 1000, zone).isoformat() for time in times]


@pytest.mark.parametrize("case", CASES["next"], ids=lambda case: case["what"])
def test_next_slots_are_the_known_ones(case):
    assert slots(case["crontab"], case["after"], 3, case["timezone"]) == case["next"]


@pytest.mark.parametrize("case", CASES["next"], ids=lambda case: case["what"])
def test_the_machines_own_zone_gives_the_same_slots(case, monkeypatch, request):
    request.addfinalizer(Clock().zone_stamp)
    with monkeypatch.context() as patch:
        patch.setenv("TZ", case["timezone"])
        Clock().zone_stamp()
        zone = Clock().zone()
        moment = at(case["after"])
        found = [moment := next_slot(parse(case["crontab"]), zone, moment) for _ in range(3)]
    assert found == [at(text) for text in case["next"]]


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        *CASES["same_schedule"],
        ("0 9, 17 * * Monday–Friday", "0 9,17 * * 1-5"),
        ("0 22-2 * * fri-mon", "0 0,1,2,22,23 * * 0,1,5,6"),
        ("0 0 30 2 1", "0 0 * 2 1"),
        ("* * * once *", "0 0 1 * *"),
        ("* 9-17 * * once", "0 9 * * 1"),
        ("0 9 * * once(3-7)", "0 9 * * 3"),
        ("*/10 once * * * *", "* * * * *"),
    ],
)
def test_an_expression_as_typed_is_the_clean_one(typed, clean):
    after = "2027-01-08T09:30:00"
    assert slots(typed, after, 30) == slots(clean, after, 30)


def test_once_a_month_is_the_first_match_even_when_asked_after_it():
    expected = ["2027-02-01T09:00:00+00:00", "2027-03-01T09:00:00+00:00"]
    assert slots("0 9 * once mon", "2027-01-05T00:00:00", 2) == expected


@pytest.mark.parametrize(
    "crontab",
    [
        *CASES["refused"],
        "*/90 * * * *",
        "0 0 15W * *",
        "0 9 * * 1#6",
        "0 9 * * L",
        "once * * * * *",
    ],
)
def test_a_bad_expression_is_refused_by_field(crontab):
    with pytest.raises(CatcronError, match=r"^crontab: ") as refusal:
        parse(crontab)
    assert refusal.value.code == "invalidCron"


@pytest.mark.parametrize(
    ("crontab", "language", "words"),
    [
        ("３０ ８ * * mon-fri", "en", "At 08:30, Monday through Friday"),
        ("5-5 * * * *", "en-GB", "At 5 minutes past the hour"),
        ("0 9 * once 1", "en", "At 09:00, only on Monday (first match of each month)"),
        ("*/15 * * * *", "zh-CN", "每 15 分钟"),
        ("*/45 * * * *", "en", "At 0 and 45 minutes past the hour"),
        ("0 */5 * * *", "en", "Every day at 00:00, 05:00, 10:00, 15:00 and 20:00"),
        ("0 9 */2 * 1", "en", "At 09:00, on odd days of the month, and also on Monday"),
        ("*/20 9-17 * * *", "en", "Every 20 minutes, between 09:00 and 17:59"),
        (
            "0 9 L jan,jul *",
            "en",
            "At 09:00, on the last day of the month, only in January and July",
        ),
        ("0 9 * * 5L", "en", "At 09:00, on the last Friday of the month"),
        ("*/10 * * * * *", "ja", "10 秒ごと"),
        ("0 5 * * *", "ja", "毎日 5:00"),
        ("0 9 * * mon#2", "ja-JP", "毎月第2月曜日 9:00"),
        ("0 9 1,L * *", "zh", "每月 1 日及每月最后一天 09:00"),
        ("@every 90m", "en", "Every 1 hour 30 minutes"),
        ("@every 1d", "ja", "1 日ごと"),
        ("@at 2027-01-05 15:00+09:00", "en", "Once, on 2027-01-05 at 15:00 UTC+09:00"),
        ("@at 2027-01-05 15:00", "zh", "仅一次：2027年1月5日 15:00"),
        ("@manual", "ja", "手動で実行したときのみ"),
    ],
)
def test_an_expression_is_put_into_words(crontab, language, words):
    assert read_schedule(crontab).describe(language) == words


DAY_RULES = {
    "L *": lambda day: (day + timedelta(days=1)).day == 1,
    "* 5L": lambda day: day.isoweekday() == 5 and (day + timedelta(days=7)).month != day.month,
    "* 7l": lambda day: day.isoweekday() == 7 and (day + timedelta(days=7)).month != day.month,
    "* mon#2": lambda day: day.isoweekday() == 1 and 8 <= day.day <= 14,
    "* 0#5": lambda day: day.isoweekday() == 7 and day.day >= 29,
    "15 *": lambda day: day.day == 15,
    "* wed": lambda day: day.isoweekday() == 3,
}


@pytest.mark.parametrize("seed", range(12))
def test_last_and_nth_days_agree_with_a_walk_through_the_calendar(seed):
    dice = random.Random(seed)
    rules = dice.sample(sorted(DAY_RULES), dice.randint(1, 3))
    days, weekdays = (
        ",".join(set(words) - {"*"}) or "*" for words in zip(*map(str.split, rules), strict=True)
    )
    calendar = [datetime(2027, 1, 1, 9) + timedelta(days=n) for n in range(3 * 365)]
    matches = [day for day in calendar if any(DAY_RULES[rule](day) for rule in rules)]
    firsts = [next(group) for _, group in itertools.groupby(matches, lambda day: f"{day:%Y%m}")]

    for month, expected in [("*", matches), ("once", firsts)]:
        found = slots(f"0 9 {days} {month} {weekdays}", "2026-12-31T23:00", len(expected))
        assert found == [f"{day.isoformat()}+00:00" for day in expected], rules


@pytest.mark.parametrize("name", ODD_ZONES)
def test_at_and_every_agree_with_a_minute_walk_around_clock_changes(name):
    zone = ZoneInfo(name)
    for change in clock_changes(zone):
        span = range(change - 4 * 3600, change + 4 * 3600, 60)
        walls = [(t, datetime.fromtimestamp(t, zone).replace(tzinfo=None)) for t in span]
        start = moment = span[0] * 1000
        for quarter in range(1, 20):
            wanted = walls[0][1] + timedelta(minutes=15 * quarter)
            once = read_schedule(f"@at {wanted}")
            (expected,) = walk_minutes(walls, wanted.__eq__, follows_real_time=False)
            assert once.slot_after(start, zone, start) == expected
            assert once.slot_after(expected, zone, start) is None
            moment = read_schedule("@every 15m").slot_after(moment, zone, start)
            assert moment == span[15 * quarter] * 1000


def clock_changes(zone):
    hours = range(at("2027-01-01") // 1000, at("2028-01-01") // 1000, 3600)
    offsets = [datetime.fromtimestamp(hour, zone).utcoffset() for hour in hours]
    return [hour for hour, a, b in zip(hours, offsets, offsets[1:], strict=False) if a != b]


def random_field(dice, size, likely):
    """A field's text and its values, worked out without the parser."""
    step, low = dice.randint(2, size // 2), dice.choice(likely)
    chosen = dice.sample(likely, 2)
    return dice.choice(
        [
            ("*", range(size)),
            (f"*/{step}", range(0, size, step)),
            (f"{low}", [low]),
            (f"{chosen[0]},{chosen[1]}", chosen),
            (f"0-{low}", range(low + 1)),
        ]
    )


def walk_minutes(walls, matches, follows_real_time):
    """Debian cron's rule, one real minute at a time."""
    minute, latest = timedelta(minutes=1), walls[0][1]
    for instant, wall in walls[1:]:
        newly_reached = [latest + minute * n for n in range(1, (wall - latest) // minute + 1)]
        latest = max(latest, wall)
        if any(map(matches, [wall] if follows_real_time else newly_reached)):
            yield instant * 1000


@pytest.mark.parametrize("name", ODD_ZONES)
def test_slots_agree_with_a_minute_walk_around_clock_changes(name):
    zone, dice = ZoneInfo(name), random.Random(name)
    changes = clock_changes(zone)
    assert changes
    for change in changes:
        span = range(change - 86400, change + 86400, 60)
        walls = [(t, datetime.fromtimestamp(t, zone).replace(tzinfo=None)) for t in span]
        for _ in range(25):
            minute, minutes = random_field(dice, 60, [0, 15, 30, 45, 59])
            hour, hours = random_field(dice, 24, [0, 1, 2, 3, 22, 23])
            weekday, weekdays = dice.choice([("*", range(7)), ("0", [0]), ("5,6", [5, 6])])
            crontab = f"{minute} {hour} * * {weekday}"

            def matches(wall, m=minutes, h=hours, d=weekdays):
                return wall.minute in m and wall.hour in h and wall.isoweekday() % 7 in d

            expected = list(walk_minutes(walls, matches, "*" in minute + hour))
            near = [(change + dice.randint(-7200, 10800)) * 1000 for _ in range(15)]
            close = [slot for slot in expected if abs(slot / 1000 - change) < 7200]
            for after in [span[0] * 1000, *near, *close]:
                found = next_slot(parse(crontab), zone, after)
                wanted = next((slot for slot in expected if slot > after), None)
                assert found == wanted if wanted else found > span[-1] * 1000, (crontab, after)
