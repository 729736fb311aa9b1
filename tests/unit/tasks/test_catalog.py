import pytest

from catcron.protocol.errors import CatcronError
from catcron.tasks import catalog
from catcron.tasks.callers import USER, Caller
from catcron.tasks.options.rules import fingerprint, read_options
from tests.support.world import DAY

V1, V2, V3 = (Caller("script", "script", f"revision {n}") for n in (1, 2, 3))
OUTDATED_PAGE = V2._replace(is_outdated=True)


def digest(world, caller, prompt, **options):
    return world.create(caller=caller, name="digest", mode="internal", prompt=prompt, **options)


def test_the_same_call_gives_the_task_as_it_now_stands(world):
    task = digest(world, V1, "news")
    changed = world.update(task, enabled=False, name="mine")
    assert digest(world, V1, "news", notify=False, maxIterations=10, skills=None) == changed
    assert digest(world, V2, "news") == changed
    assert digest(world, Caller("script", "another", "1"), "news").id != task.id


def test_one_version_may_have_many_tasks_of_one_name(world):
    first, second = digest(world, V1, "news"), digest(world, V1, "sport")
    assert (world.get(first).enabled, second.enabled, world.notices()) == (True, True, [])


def test_an_edited_prompt_pauses_the_old_task_and_tells_the_user_once(world):
    old, kept = digest(world, V1, "news"), digest(world, V1, "sport")
    for _ in range(3):
        new = digest(world, V2, "more news")
        digest(world, V2, "sport")
    digest(world, OUTDATED_PAGE, "news")
    assert [world.get(task).enabled for task in (old, kept, new)] == [False, True, True]
    assert len(world.notices()) == 1


@pytest.mark.parametrize("restored", [V1, V3], ids=["exactly", "with another edit"])
def test_going_back_to_the_old_prompt_swaps_the_tasks_again(world, restored):
    old, new = digest(world, V1, "news"), digest(world, V2, "more news")
    assert digest(world, restored, "news").id == old.id
    assert [world.get(task).enabled for task in (old, new)] == [True, False]


def test_an_edit_that_changes_no_task_pauses_none(world):
    first, second = (world.create(f"0 {hour} * * *", V1, name="twin") for hour in (1, 2))
    world.run_now(second)
    assert world.create("0 1 * * *", V2, name="twin") == first
    assert world.get(second).enabled
    assert (world.statuses(second), world.notices()) == (["waiting"], [])


def test_an_outdated_page_cannot_start_the_old_prompt_beside_the_new(world):
    assert world.create(caller=OUTDATED_PAGE, name="no rival").enabled
    new, stale = digest(world, V2, "more news"), digest(world, OUTDATED_PAGE, "news")
    assert (world.get(new).enabled, stale.enabled, len(world.notices())) == (True, False, 1)


def test_a_key_updates_in_place_and_an_unchanged_call_changes_nothing(world):
    task = digest(world, V1, "news", key="k", notify=True)
    edited = world.update(task, prompt="the user's", enabled=False)
    assert digest(world, V1, "news", key="k", notify=True) == edited
    again = digest(world, V2, "sport", key="k")
    assert (again.id, again.prompt, again.notify, again.enabled) == (task.id, "sport", False, False)
    assert not digest(world, V3, "sport!", key="k", enabled=True).enabled


def test_two_tasks_cannot_share_a_key(world):
    world.create(key="k")
    with pytest.raises(CatcronError, match=r"^key: "):
        world.update(world.create(), key="k")


def test_null_resets_an_option(world):
    task = world.create(mode="internal", maxIterations=3, timeoutSeconds=9, timezone="Asia/Tokyo")
    task = world.update(task, maxIterations=None, timeoutSeconds=None, timezone=None)
    assert (task.max_iterations, task.timeout_seconds, task.timezone) == (10, 600, None)


def test_a_script_has_a_limit_on_tasks_but_may_still_repeat_a_call(world, monkeypatch):
    monkeypatch.setattr(catalog, "MAX_TASKS_A_SCRIPT", 2)
    first, _ = digest(world, V1, "1"), digest(world, V1, "2")
    with pytest.raises(CatcronError, match="may have 2 tasks"):
        digest(world, V1, "3")
    assert digest(world, V1, "1") == first


def test_the_fingerprint_of_given_options_never_changes():
    options = read_options(
        {"name": "task", "crontab": "* * * * * *", "mode": "event", "notify": True}
    )
    assert fingerprint(options) == "fad98485b1fa64dd93459d0ec22bb70a"


def test_for_the_user_only_a_task_that_has_those_options_now_is_a_repeat(world):
    first = digest(world, USER, "news")
    world.update(first, prompt="sport")
    second = digest(world, USER, "news")
    world.update(second, enabled=False)
    assert second.id != first.id
    assert [digest(world, USER, text).id for text in ("sport", "news")] == [first.id, second.id]


def test_a_script_that_is_being_written_leaves_one_paused_copy_and_the_live_one_is_meant(world):
    established = digest(world, V1, "news")
    world.jump(2 * DAY)
    drafts = [
        digest(world, Caller("script", "script", f"edit {n}"), f"draft {n}") for n in range(20)
    ]
    kept = [record.task.id for record in world.store.tasks.everything()]
    assert kept == [established.id, drafts[-2].id, drafts[-1].id]
    assert world.catalog.resolve("digest").id == drafts[-1].id


def test_a_superseded_task_that_has_runs_is_kept_however_briefly_it_lived(world):
    first = digest(world, V1, "news")
    world.run_now(first)
    world.tick()
    world.open_jobs[0].end()
    for n in range(3):
        digest(world, Caller("script", "script", f"edit {n}"), f"draft {n}")
    assert world.statuses(first) == ["success"]


def test_a_change_of_mode_does_not_dodge_the_limit_on_runs_by_hand(world):
    def start_as_an_event():
        task = world.create("@manual", V1)
        world.catalog.run_now(V1, task.id)
        world.catalog.update(V1, task.id, {"mode": "internal"})

    for _ in range(10):
        start_as_an_event()
    with pytest.raises(CatcronError, match="10 times a minute"):
        start_as_an_event()
