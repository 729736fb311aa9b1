import pytest

from tests.support.world import World


@pytest.fixture
def world(tmp_path):
    world = World(tmp_path / "catcron.db")
    yield world
    world.store.database.close()
