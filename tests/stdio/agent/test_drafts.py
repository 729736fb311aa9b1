"""A task from one sentence."""

import json
from datetime import UTC, datetime

import msgspec
import pytest

from catcron.tasks.drafting import Parts, draft_of
from tests.support.host import Refused
from tests.support.model import say

THURSDAY = datetime(2026, 12, 31, 10, 0, tzinfo=UTC)
PLAIN = Parts("remind", "tea", "none", "", "e", "unsaid", 0, "", "", "")


def parts(**changes):
    return msgspec.structs.replace(PLAIN, **changes)


def answer(**changes):
    return say(msgspec.json.encode(parts(**changes)).decode())


@pytest.mark.parametrize(
    ("changes", "crontab"),
    [
        ({"repeat": "once", "number": 20}, "@at 2026-12-31 10:20"),
        ({"time": "08:00"}, "@at 2027-01-01 08:00"),
        ({"day": "Thursday", "time": "9:30"}, "@at 2027-01-07 09:30"),
        ({"day": "tomorrow", "time": "15:00"}, "@at 2027-01-01 15:00"),
        ({"day": "2027-03-01"}, "@at 2027-03-01 09:00"),
        ({"repeat": "weekly", "day": "sunday", "time": "18:05"}, "5 18 * * 0"),
        ({"repeat": "monthly", "number": 15}, "0 9 15 * *"),
        ({"repeat": "hours", "number": 3}, "@every 3h"),
        ({"kind": "watch", "when": "made up", "repeat": "daily"}, "@every 1h"),
        ({"day": "fri", "time": "6:00 PM"}, "@at 2027-01-01 18:00"),
        ({"repeat": "weekly", "day": "tuesday, thursday"}, "0 9 * * 2,4"),
        ({"repeat": "once", "number": 180, "day": "today"}, "@at 2026-12-31 13:00"),
    ],
)
def test_the_schedule_is_made_of_the_parts(changes, crontab):
    assert draft_of("e", parts(**changes), THURSDAY).options["crontab"] == crontab


@pytest.mark.parametrize(
    ("sentence", "url"),
    [
        ("See https://a.example/x?y=1, hourly.", "https://a.example/x?y=1"),
        ("shop.example/lampが安くなったら", "https://shop.example/lamp"),
        ("Watch (Amazon.com/Mercury_(planet)).", "https://Amazon.com/Mercury_(planet)"),
        ("Is nas.example:8080/a_?id=5 up?", "https://nas.example:8080/a_?id=5"),
        ("Mail me@a.example if notes.txt is under 5.50", ""),
    ],
)
def test_the_address_is_the_sentences_own(sentence, url):
    assert draft_of(sentence, parts(kind="watch"), THURSDAY).options["watch"]["url"] == url


def test_a_draft_is_checked_counted_and_not_stored(home, host, either_model, tmp_path):
    host.call("channel.add", name="phone", folder=str(tmp_path))
    under = {"kind": "watch", "condition": "below", "value": "49,90 €", "channel": "phone"}
    either_model.script(answer(**under), answer(day="2020-01-01"))

    draft = host.call("task.draft", text="Tell me on my phone when this page is under 49,90 €")

    assert draft["options"]["watch"] == {"url": "", "as": "number", "when": {"below": 49.9}}
    assert draft["options"]["deliver"] == ["phone"]
    assert [each["code"] for each in draft["lacks"]] == ["draftNeedsAddress", "draftNeedsPart"]
    assert "json_schema" in json.dumps(either_model.requests[0])
    with pytest.raises(Refused, match="no usable task"):
        host.call("task.draft", text="Remind me in 2020")
    assert host.call("task.list") == []
    assert "Drafts of tasks" in home.catcron("usage").stdout


def test_the_command_shows_the_draft_and_asks(home, host, model):
    model.script(*[answer(repeat="daily", time="16:00")] * 2)
    asked = home.catcron("task", "add", "--say", "Tea at four each day", check=False)
    assert ("0 16 * * *" in asked.stdout, "--yes" in asked.stderr) == (True, True)
    assert host.call("task.list") == []

    home.catcron("task", "add", "Brew", "--say", "Tea at four each day", "--yes")

    (task,) = host.call("task.list")
    assert (task["name"], task["prompt"], task["mode"]) == ("Brew", "tea", "notice")


@pytest.mark.parametrize(("said", "limit"), [("1.5k", 1500), ("3万", 30_000), ("1 299 €", 1299)])
def test_a_limit_is_read_as_the_page_s_number_will_be(said, limit):
    draft = draft_of("e", parts(kind="watch", condition="below", value=said), THURSDAY)
    assert draft.options["watch"]["when"] == {"below": limit}
