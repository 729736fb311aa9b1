"""What a channel is sent when many tasks fail or recover together."""

from catcron.protocol.tasks import Outcome
from tests.unit.test_channel_deliveries import DOWN, try_next

OFFLINE, WELL = Outcome("error", error="offline"), Outcome("unchanged")


def watches(world, count):
    options = {"mode": "notice", "watch": {"url": "https://a.test/"}, "deliver": ["phone"]}
    return [world.create("@manual", name=f"page {n}", **options) for n in range(count)]


def look(world, tasks, outcome):
    for task in tasks:
        world.run_now(task)
        world.tick()
        world.see(outcome)


def sent(world):
    return [try_next(world).message for _ in iter(lambda: world.store.outbox.first("phone"), None)]


def test_an_outage_and_its_end_are_a_few_messages_that_name_every_task(world):
    tasks = watches(world, 60)
    for outcome, words in ((OFFLINE, "Also failed"), (WELL, "Working again")):
        look(world, tasks, outcome)
        *singly, summary = sent(world)
        assert [each.title for each in singly] == ["page 0", "page 1", "page 2"]
        assert (summary.title, words in summary.text) == ("News of 57 tasks", True)
        assert all(task.name in summary.text for task in tasks[3:])
        assert {world.runs(task)[-1].deliveries[0].status for task in tasks} == {"sent"}
        world.clock.wall += 3_600_000


def test_a_recovery_never_overtakes_its_failure_while_the_channel_is_down(world):
    tasks = watches(world, 6)
    look(world, tasks, OFFLINE)
    for _ in range(20):
        try_next(world, DOWN)
    look(world, reversed(tasks), WELL)
    order = [part.run_id for each in sent(world) for part in each.gathered or [each]]
    for task in tasks:
        failed, recovered = world.runs(task)
        assert order.index(failed.id) < order.index(recovered.id)
