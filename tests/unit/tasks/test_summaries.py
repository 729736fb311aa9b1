"""What a channel is sent when many tasks fail or recover together."""

from catcron.protocol.tasks import Handover, Outcome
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


def test_a_result_is_no_part_of_a_summary_and_comes_after_its_task_s_failure(world):
    tasks = watches(world, 20)
    look(world, tasks, OFFLINE)
    look(world, tasks[-1:], Handover(result="old → new"))
    world.tick()
    look(world, tasks[-2:-1], WELL)
    *_, summary, result = sent(world)
    assert summary.text.endswith("page 17, page 19\n\nWorking again: page 18")
    assert (result.title, "old → new" in result.text) == ("page 19", True)


def test_a_pause_is_told_as_one_however_many_others_have_failed(world):
    look(world, watches(world, 20), OFFLINE)
    task = world.create("@manual", name="digest", mode="internal", deliver=["phone"])
    for _ in range(10):
        world.run_now(task)
        world.tick()
        world.jobs[-1].end(OFFLINE)
    assert "until you resume them: digest" in sent(world)[-1].text
