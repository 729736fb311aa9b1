"""The engine's files are removed or replaced while it runs."""

import shutil
import subprocess

import pytest

from tests.support.host import BIN, Refused, until
from tests.support.stage import OPFS


def names(host):
    return [task["name"] for task in host.call("task.list")]


def empty(folder):
    for entry in folder.iterdir():
        shutil.rmtree(entry) if entry.is_dir() else entry.unlink()


@pytest.mark.parametrize(
    "remove",
    [
        shutil.rmtree,
        empty,
        lambda folder: folder.rename(folder.with_name("moved")),
        lambda folder: (folder / "catcron.db").unlink(),
    ],
)
@pytest.mark.needs("removing open files")
def test_no_write_is_acknowledged_once_the_data_has_gone_and_a_new_engine_serves(
    home, host, remove
):
    page = host.install("s", OPFS)
    remove(home.state)
    for write in (host.create, lambda: page.call("opfs.write", path="a", content="x")):
        with pytest.raises((Refused, ConnectionError), match=r"was not saved|has exited"):
            write()
    assert host.process.wait(30) == 1
    home.host().create("after")
    for engine in home.processes("catcron.engine"):
        engine.kill()
    assert names(home.host()) == ["after"]


@pytest.mark.needs("removing open files")
def test_an_engine_that_lost_its_folder_leaves_its_successor_alone(home, host):
    host.create("before")
    empty(home.state)
    home.host().create("after")
    until(lambda: len(home.processes("catcron.engine")) == 1)
    assert (home.state / "engine.sock").exists()
    home.processes("catcron.engine")[0].kill()
    assert names(home.host()) == ["after"]


@pytest.mark.parametrize("file", ["catcron.db-wal", "engine.lock"])
@pytest.mark.needs("removing open files")
def test_losing_the_log_or_the_lock_loses_no_task(home, host, file):
    host.create("before")
    (home.state / file).unlink()
    assert host.process.wait(30) == 1
    until(lambda: not home.processes("catcron.engine"))
    assert names(home.host()) == ["before"]


def test_a_removed_socket_is_made_again(home, host):
    pid = host.call("hello")["pid"]
    (home.state / "engine.sock").unlink()
    assert home.host().call("hello")["pid"] == pid


@pytest.fixture
def serve(home):
    with subprocess.Popen([BIN / "catcron", "serve"], env=home.env) as process:
        yield process
        process.kill()


def the_moment_it_is_made(file):
    """With no pause between looks, so as to meet the engine in the middle of its start."""
    until(file.exists, pause=0)


def assert_that_it_serves(home, serve):
    until((home.state / "engine.sock").exists)
    host = home.host()
    assert host.call("hello")["pid"] == serve.pid
    assert host.create()
    host.call("engine.stop")
    assert serve.wait(30) == 0


@pytest.mark.needs("removing open files")
def test_serve_starts_again_in_a_new_folder(home, serve):
    until((home.state / "engine.sock").exists)
    home.host().create("before")
    home.state.rename(home.path / "moved")
    assert_that_it_serves(home, serve)


@pytest.mark.parametrize("file", ["engine.lock", "engine.log", "catcron.db", "engine.sock"])
@pytest.mark.needs("removing open files")
def test_serve_outlives_a_folder_that_goes_while_it_starts(home, serve, file):
    the_moment_it_is_made(home.state / file)
    # Moved first, so that the engine cannot fill what is being emptied.
    shutil.rmtree(home.state.rename(home.path / "moved"), ignore_errors=True)
    assert_that_it_serves(home, serve)


@pytest.mark.needs("removing open files")
def test_serve_outlives_a_socket_that_goes_as_it_is_made(home, serve):
    the_moment_it_is_made(home.state / "engine.sock")
    (home.state / "engine.sock").unlink()
    assert_that_it_serves(home, serve)
