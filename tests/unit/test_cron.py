import json
import random
import time
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from catcron.protocol.errors import CatcronError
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
    request.addfinalizer(time.tzset)
    with monkeypatch.context() as patch:
        patch.setenv("TZ", case["timezone"])
        time.tzset()
        moment = at(case["after"])
        found = [moment := next_slot(parse(case["crontab"]), None, moment) for _ in range(3)]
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
    ],
)
def test_an_expression_is_put_into_words(crontab, language, words):
    assert read_schedule(crontab).describe(language) == words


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
