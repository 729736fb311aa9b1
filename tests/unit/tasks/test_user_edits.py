"""A script's update of its task applies only the options that the script itself changed."""

import msgspec
import pytest

from catcron.tasks.agenda import Agenda
from catcron.tasks.callers import USER, Caller
from tests.support.world import DAY, SECOND

V1, V2, V3 = (Caller("script", "script", f"revision {n}") for n in (1, 2, 3))
OWN = {"name": "digest", "crontab": "0 8 * * *", "mode": "internal", "prompt": "nwes"}
MINE = {"deliver": ["phone"], "crontab": "30 6 * * *", "modelId": "local"}

keyed_or_not = pytest.mark.parametrize("key", ["k", None], ids=["keyed", "unkeyed"])


def ask(world, caller, **options):
    world.jump(SECOND)
    return world.catalog.create(caller, OWN | options)


def edit(world, task, caller=USER, **changes):
    world.jump(SECOND)
    return world.catalog.update(caller, task.id, changes)


def has(task, **options):
    return {name: msgspec.to_builtins(task).get(name) for name in options} == options


def enabled_ids(world):
    return [record.task.id for record in world.store.tasks.everything() if record.task.enabled]


def as_released(world, task, edited=True):
    """With the ledger that the second release kept."""
    record = world.store.tasks.get(task.id)
    record.ledger.edits, record.ledger.edited = None, edited
    Agenda(world.store.tasks).save(record)


def undone(world):
    return sum("you had changed too" in notice.message for notice in world.notices())


@keyed_or_not
def test_the_users_edits_outlast_one_update_after_another(world, key):
    edit(world, ask(world, V1, key=key), **MINE)
    assert has(ask(world, V2, key=key, prompt="news"), prompt="news", **MINE)
    task = ask(world, V3, key=key, prompt="news!", notify=True)
    assert has(task, prompt="news!", notify=True, **MINE)
    assert (enabled_ids(world), undone(world)) == ([task.id], 0)


@keyed_or_not
def test_an_option_that_both_changed_is_the_scripts_and_the_user_is_told_once(world, key):
    edit(world, ask(world, V1, key=key), **MINE)
    assert has(ask(world, V2, key=key, crontab="@daily"), **MINE | {"crontab": "@daily"})
    assert has(ask(world, V3, key=key, crontab="@hourly"), **MINE | {"crontab": "@hourly"})
    assert undone(world) == 1


@keyed_or_not
def test_an_option_that_the_user_cleared_stays_clear_and_one_that_the_script_drops_goes(world, key):
    edit(world, ask(world, V1, key=key, deliver=["a"], jitterSeconds=5), deliver=None)
    assert has(ask(world, V2, key=key, deliver=["a"]), deliver=None, jitterSeconds=None)


@keyed_or_not
@pytest.mark.parametrize("asked", [True, False])
def test_the_users_switch_stays(world, key, asked):
    edit(world, ask(world, V1, key=key, enabled=asked), enabled=not asked)
    assert ask(world, V2, key=key, enabled=asked, prompt="news").enabled is not asked


def test_a_renamed_task_is_superseded_and_its_name_carried_over(world):
    edit(world, ask(world, V1), name="mine")
    task = ask(world, V2, prompt="news")
    assert (task.name, enabled_ids(world)) == ("mine", [task.id])
    assert ask(world, V2, prompt="news").id == task.id


def test_each_of_several_namesakes_hands_its_edits_to_its_own_successor(world):
    hours = {hour: f"0 {hour} * * *" for hour in (1, 2, 3)}
    for hour, crontab in hours.items():
        edit(world, ask(world, V1, crontab=crontab), deliver=[f"to-{hour}"])
    assert ask(world, V2, crontab=hours[3], prompt="news").deliver == ["to-3"]
    assert ask(world, V2, crontab=hours[2]).deliver == ["to-2"]
    assert ask(world, V2, crontab=hours[1], prompt="news").deliver == ["to-1"]
    assert ask(world, V2, prompt="a fourth").deliver is None


def test_going_back_to_an_earlier_version_takes_later_edits_along(world):
    first = ask(world, V1)
    edit(world, ask(world, V2, prompt="news"), **MINE)
    assert has(ask(world, V1), id=first.id, prompt="nwes", **MINE)
    assert enabled_ids(world) == [first.id]


def test_a_time_that_the_user_chose_and_that_has_passed_does_not_stop_the_update(world):
    edit(world, ask(world, V1), crontab="@at 2027-01-09T09:00", enabled=False)
    world.jump(3 * DAY)
    assert has(ask(world, V2, prompt="news"), prompt="news", nextruntime=None)


def test_a_copy_of_the_task_from_before_an_edit_does_not_undo_it(world):
    task = ask(world, V1, modelId="claude-x")
    between = edit(world, task, crontab="@weekly")
    edit(world, task, enabled=False, **MINE)
    for copy, prompt in (task, "one"), (between, "two"):
        updated = edit(world, task, V1, **msgspec.to_builtins(copy) | {"prompt": prompt})
        assert has(updated, prompt=prompt, enabled=False, **MINE)


def test_sending_all_options_again_changes_only_those_that_are_new(world):
    task = edit(world, ask(world, V1), enabled=False, **MINE)
    again = OWN | {"prompt": "news", "enabled": True, "modelId": None}
    assert has(edit(world, task, V2, **again), prompt="news", enabled=False, **MINE)
    assert edit(world, task, V2, crontab="@daily").crontab == "@daily"
    assert edit(world, task, V2, crontab=OWN["crontab"]).crontab == OWN["crontab"]


def test_a_scripts_own_switch_resumes_what_the_user_paused(world):
    task = edit(world, ask(world, V1), enabled=False)
    assert edit(world, task, V1, enabled=True).enabled
    task = edit(world, task, enabled=False)
    assert edit(world, task, V1, **msgspec.to_builtins(task) | {"enabled": True}).enabled


def test_a_new_create_resets_the_scripts_own_update_but_not_the_users_edit_of_it(world):
    task = edit(world, ask(world, V1, key="k"), V1, crontab="@hourly", jitterSeconds=5)
    edit(world, task, crontab="@weekly")
    assert has(ask(world, V2, key="k", prompt="news"), crontab="@weekly", jitterSeconds=None)


@keyed_or_not
@pytest.mark.parametrize("edited", [True, False], ids=["marked", "unmarked"])
def test_edits_that_an_earlier_release_stored_are_worked_out(world, key, edited):
    as_released(world, edit(world, ask(world, V1, key=key), enabled=False, **MINE), edited)
    task = ask(world, V2, key=key, prompt="news")
    assert has(task, prompt="news", enabled=False, **MINE)
    assert undone(world) == 0


def test_a_repeated_create_shows_which_stored_options_are_the_users(world):
    as_released(world, edit(world, ask(world, V1, key="k"), prompt="mine", **MINE))
    ask(world, V1, key="k")
    assert has(ask(world, V2, key="k", prompt="news"), prompt="news", **MINE)


def test_if_stored_edits_cannot_be_worked_out_what_the_script_does_not_name_stays(world):
    as_released(world, edit(world, ask(world, V1, key="k"), notify=True, **MINE))
    task = ask(world, V2, key="k", crontab="@daily")
    assert has(task, notify=True, **MINE | {"crontab": "@daily"})
    assert undone(world) == 1


def test_a_script_can_take_back_its_own_update_from_before_the_upgrade(world):
    task = edit(world, ask(world, V1), V1, crontab="@hourly")
    as_released(world, task, edited=False)
    ask(world, V1)
    assert edit(world, task, V1, crontab=OWN["crontab"]).crontab == OWN["crontab"]
