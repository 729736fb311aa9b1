"""The outbox's rules, on a fake clock."""

from contextlib import closing

import pytest

from catcron.protocol.channels import ChannelMessage, Shortfall
from catcron.protocol.errors import CatcronError
from catcron.protocol.tasks import Delivery
from catcron.store.database import Database, as_json
from catcron.store.migrations import MIGRATIONS
from catcron.store.outbox import OutboxTable
from catcron.tasks import deliveries
from catcron.tasks.deliveries import Deliveries

HOUR = 3_600_000
DOWN = Shortfall("down")


def remind(world):
    task = world.create("@manual", mode="notice", prompt="p", notify=False, deliver=["phone"])
    world.run_now(task)
    world.tick()
    return task


def fail_until_given_up(world):
    """The seconds waited before each try."""
    rules, waits = Deliveries(world.store), []
    while parcel := world.store.outbox.first("phone"):
        waits.append(rules.wait_before(parcel, world.clock.wall) // 1000)
        world.clock.wall += waits[-1] * 1000
        rules.failed(parcel, DOWN, world.clock.wall)
    return waits


def say(world, task, text):
    world.store.outbox.add("phone", task, ChannelMessage(task, text, world.clock.wall))


def try_next(world, shortfall=None):
    """Waits for the next try, and ends it so. Returns what was tried."""
    rules, parcel = Deliveries(world.store), world.store.outbox.first("phone")
    world.clock.wall += rules.wait_before(parcel, world.clock.wall)
    rules.failed(parcel, shortfall, world.clock.wall) if shortfall else rules.sent(parcel)
    return parcel


def test_a_task_s_messages_keep_their_order_and_hold_up_no_other_task(world):
    for task, text in [("a", "Failed"), ("a", "Working again"), ("b", "other")]:
        say(world, task, text)
    tried = [try_next(world, shortfall).message.text for shortfall in (DOWN, None, None, None)]
    assert tried == ["Failed", "other", "Failed", "Working again"]


def test_a_new_message_has_the_one_in_its_way_tried_at_once_and_says_why_it_waits(world):
    task = remind(world)
    for _ in range(9):
        try_next(world, DOWN)
    world.run_now(task)
    world.tick()
    assert world.runs(task)[1].deliveries == [Delivery("phone", "pending", "down")]
    now = world.clock.wall
    tried = [try_next(world).message.run_id for _ in range(2)]
    assert (tried, world.clock.wall) == ([run.id for run in world.runs(task)], now)


def test_one_refused_target_holds_up_only_itself(world):
    for text in "123":
        say(world, "a", text)
    partly = Shortfall("refused", lagging=["B"])
    tried = [try_next(world, shortfall) for shortfall in [partly] * 3 + [None] * 3]
    assert [(each.message.text, each.lagging) for each in tried] == [
        *[("1", []), ("2", ["B"]), ("3", ["B"])],
        *[("1", []), ("2", []), ("3", [])],
    ]


def test_a_channel_shows_the_refusal_and_not_that_a_later_message_waits(world):
    for text, error in [("1", "refused"), ("2", "waits")]:
        say(world, "a", text)
        world.clock.wall += 1
        assert try_next(world, Shortfall(error, lagging=["B"])).message.text == text
    assert world.store.outbox.latest_error("phone") == "refused"


@pytest.mark.parametrize(("blames_message", "hours"), [(True, 1), (False, 25)])
def test_a_message_whose_content_is_refused_gives_way_sooner(world, blames_message, hours):
    say(world, "a", "refused")
    say(world, "a", "next")
    start = world.clock.wall
    while world.store.outbox.count("phone") == 2:
        try_next(world, Shortfall("no", blames_message=blames_message))
    assert hours - 1 < (world.clock.wall - start) / HOUR < hours
    assert [notice.message for notice in world.notices()] == ["Not sent to phone: no"]
    assert try_next(world).message.text == "next"


def test_messages_that_an_earlier_release_left_waiting_go_in_their_order(tmp_path):
    step = next(n for n, sql in enumerate(MIGRATIONS) if "outbox ADD COLUMN held" in sql)
    with closing(Database(tmp_path / "old.db", MIGRATIONS[:step])) as old:
        for title, text, next_try in [("a", "1", 9), ("a", "2", 5), ("b", "3", 7)]:
            row = as_json(ChannelMessage(title, text, 0, run_id="gone")), next_try
            old.run("INSERT INTO outbox (channel, message, next_try) VALUES ('phone', ?, ?)", *row)
    with closing(Database(tmp_path / "old.db", MIGRATIONS)) as database:
        outbox, texts = OutboxTable(database), []
        while parcel := outbox.first("phone"):
            texts.append(parcel.message.text)
            outbox.remove(parcel)
    assert texts == ["3", "1", "2"]


def test_a_dead_channel_is_tried_with_back_off_for_a_day_and_then_the_user_is_told(world):
    task = remind(world)
    waits = fail_until_given_up(world)
    assert waits[:10] == [0, 5, 10, 20, 40, 80, 160, 320, 640, 900]
    assert 24 * 3600 < sum(waits) <= 24 * 3600 + 900
    assert world.runs(task)[0].deliveries == [Delivery("phone", "failed", "down")]
    (notice,) = world.notices()
    assert notice.message == "Not sent to phone: down"
    assert (notice.task_id, notice.run_id) == (task.id, world.runs(task)[0].id)


def test_a_machine_that_was_off_for_days_tries_twice(world):
    remind(world)
    world.clock.wall += 72 * HOUR
    assert fail_until_given_up(world) == [0, 5]


def test_a_clock_that_is_set_back_does_not_hold_a_message_up(world):
    remind(world)
    rules, outbox = Deliveries(world.store), world.store.outbox
    rules.failed(outbox.first("phone"), DOWN, world.clock.wall)
    assert rules.wait_before(outbox.first("phone"), world.clock.wall - 9 * HOUR) == 0


def test_a_run_does_not_end_unless_its_message_is_stored(world):
    sql = world.store.database.run
    sql("CREATE TRIGGER full BEFORE INSERT ON outbox BEGIN SELECT raise(ABORT, 'disk full'); END")
    with pytest.raises(CatcronError, match="disk full"):
        remind(world)
    (record,) = world.store.tasks.everything()
    assert "success" not in world.statuses(record.task)
    sql("DROP TRIGGER full")
    world.run_now(record.task)
    assert [run.deliveries for run in world.runs(record.task)] == [[Delivery("phone", "pending")]]
    assert world.store.outbox.count("phone") == 1


def test_past_the_backlog_s_limit_a_delivery_fails_at_once(world, monkeypatch):
    monkeypatch.setattr(deliveries, "MAX_PENDING", 1)
    statuses = [world.runs(remind(world))[0].deliveries[0].status for _ in range(2)]
    assert statuses == ["pending", "failed"]
