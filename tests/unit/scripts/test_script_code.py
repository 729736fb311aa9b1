"""A script's code, which is stored in pieces."""

import contextlib
import json

import pytest

from catcron.scripts.header import read_header
from catcron.scripts.installer import Installer
from catcron.scripts.registry import Registry
from catcron.store.database import Database
from catcron.store.migrations import MIGRATIONS
from catcron.store.scripts import PIECE_CHARACTERS, Code, ScriptTable
from tests.support.host import userscript
from tests.support.slices import at_once

ODD = "猫\0\U0001f408\n"


def started(world):
    registry = Registry(world.store, world.clock)
    return registry, Installer(world.store, registry, world.scheduler, world.catalog)


def code_of(length):
    source = (userscript("long") + ODD * length)[:length]
    return Code(source, {"https://a.test/b.js": ODD * (length // 3), "https://a.test/c.js": ""})


def install(installer, code):
    return installer.install(read_header(code.source), at_once(installer.stage(code)), None, False)


def stored_keys(world):
    return world.store.database.value("SELECT count(DISTINCT code) FROM code_pieces")


@pytest.mark.parametrize("length", [100, PIECE_CHARACTERS, 2 * PIECE_CHARACTERS + 1])
def test_code_comes_back_whole_and_goes_with_its_update_or_removal(world, length):
    registry, installer = started(world)
    install(installer, code_of(90))
    script = install(installer, code := code_of(length))
    at_once(installer.drop_old_code())
    assert (registry.code(script) == code, stored_keys(world)) == (True, 1)
    at_once(installer.remove(script))
    at_once(installer.drop_old_code())
    assert stored_keys(world) == 0


def test_an_update_that_is_killed_half_way_leaves_the_old_code_and_nothing_else(world):
    _, installer = started(world)
    script = install(installer, old := code_of(100))
    next(installer.stage(code_of(3 * PIECE_CHARACTERS)))
    assert stored_keys(world) == 2
    world.crash()
    assert (started(world)[0].code(script), stored_keys(world)) == (old, 1)


def test_code_that_was_stored_in_its_script_s_row_is_moved_whole(tmp_path):
    code = code_of(100)
    with contextlib.closing(Database(tmp_path / "db", MIGRATIONS[:1])) as old:
        row = "id", "token", "{}", code.source, json.dumps(code.libraries)
        old.run("INSERT INTO scripts VALUES (?, ?, ?, ?, ?)", *row)
    with contextlib.closing(Database(tmp_path / "db")) as database:
        assert ScriptTable(database).code("id") == code


def test_an_update_that_is_undone_keeps_the_old_code(world):
    registry, installer = started(world)
    script = install(installer, old := code_of(100))
    with contextlib.suppress(OSError), registry.changing():
        install(installer, code_of(200))
        raise OSError
    at_once(installer.drop_old_code())
    assert registry.code(script) == old
