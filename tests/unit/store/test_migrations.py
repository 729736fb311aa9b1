import pytest

from catcron.protocol.errors import CatcronError
from catcron.store.database import Database
from catcron.store.migrations import MIGRATIONS


def test_later_steps_apply_in_order_and_keep_the_data(world):
    task = world.create()
    later = ["ALTER TABLE tasks ADD colour TEXT", "UPDATE tasks SET colour = 'red'"]
    database = Database(world.path, [*MIGRATIONS, *later])
    assert database.run("SELECT id, colour FROM tasks") == [(task.id, "red")]
    assert database.value("PRAGMA user_version") == len(MIGRATIONS) + 2
    database.close()


def test_a_step_that_fails_half_way_leaves_the_old_schema_whole(world):
    task = world.create()
    with pytest.raises(CatcronError, match="no such table"):
        Database(world.path, [*MIGRATIONS, "DELETE FROM tasks; DELETE FROM nowhere"])
    world.crash()
    assert world.get(task) == task
