"""The outbox's rules, on a fake clock."""

import pytest

from catcron.protocol.errors import CatcronError
from catcron.protocol.tasks import Delivery
from catcron.tasks import deliveries
from catcron.tasks.deliveries import Deliveries

HOUR = 3_600_000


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
        rules.failed(parcel, "down", world.clock.wall)
    return waits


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
    rules.failed(outbox.first("phone"), "down", world.clock.wall)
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
