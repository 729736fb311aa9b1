"""The package is upgraded under a running engine."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

import catcron
from tests.support.host import BIN, until
from tests.support.login_service import give_service_manager

OLDER = "0.0.10"


@pytest.fixture
def upgrade(home, tmp_path):
    """The home runs a copy of the package with an older version, until this is called."""
    shutil.copytree(Path(catcron.__file__).parent, tmp_path / "host/catcron")
    shutil.copytree(Path(catcron.__file__).parents[2] / "manifests", tmp_path / "manifests")
    file = tmp_path / "host/catcron/__init__.py"
    current = file.read_text()
    file.write_text(current.replace(catcron.__version__, OLDER))
    home.env["PYTHONPATH"] = str(tmp_path / "host")

    def upgrade(unnoticed=False):
        """Unnoticed, as by the engine of 0.1.0, which never looked."""
        before, new = file.stat(), file.with_suffix(".new")
        new.write_text(current)
        if unnoticed:
            os.utime(new, ns=(before.st_atime_ns, before.st_mtime_ns))
        new.replace(file)

    return upgrade


def wait_for_new_engine(home):
    """By its log, since a client would itself start one."""
    log = home.state / "engine.log"
    until(lambda: f"engine {catcron.__version__} started" in log.read_text(), seconds=90)


def test_the_engine_lets_a_run_end_holds_back_the_next_and_starts_its_successor(home, upgrade):
    host = home.host()
    task = host.create()
    host.call("task.addListener", id=task["id"])
    host.call("task.runNow", id=task["id"])
    trigger = host.expect("task.trigger")

    upgrade()
    reminder = host.create("reminder", mode="notice", crontab="* * * * * *")
    until(lambda: "hands over" in (home.state / "engine.log").read_text())
    assert host.runs(reminder) == []
    host.reply(trigger)

    wait_for_new_engine(home)
    host = home.host()
    assert [run["status"] for run in host.runs(task)] == ["success"]
    until(lambda: host.runs(reminder))


@pytest.mark.needs("unix")
def test_serve_waits_for_the_installer_and_goes_on_as_the_new_version(home, upgrade, tmp_path):
    with subprocess.Popen(
        [BIN / "catcron", "serve"], env=home.env, stderr=subprocess.PIPE
    ) as serve:
        try:
            serve.stderr.readline()
            assert home.host().call("hello")["version"] == OLDER
            half_written = tmp_path / "host/catcron/engine/wiring.py"
            aside = half_written.rename(tmp_path / "aside")
            upgrade()
            until(lambda: "engine stopped" in (home.state / "engine.log").read_text())
            aside.rename(half_written)

            wait_for_new_engine(home)
            hello = home.host().call("hello")
            assert (hello["pid"], hello["persistent"]) == (serve.pid, True)
        finally:
            serve.kill()


@pytest.mark.needs("linux")
def test_a_newer_client_replaces_an_older_engine_through_its_service(home, upgrade):
    give_service_manager(home)
    home.catcron("service", "install")
    upgrade(unnoticed=True)
    hello = home.host().call("hello")
    assert (hello["version"], hello["persistent"]) == (catcron.__version__, True)


def test_an_older_client_leaves_a_newer_engine_alone(home, upgrade):
    older_package = home.env.pop("PYTHONPATH")
    hello = home.host().call("hello")
    home.env["PYTHONPATH"] = older_package
    assert home.host().call("hello") == hello


@pytest.mark.needs("unix")
def test_a_newer_worker_replaces_the_older_engine_that_started_it(home, upgrade):
    host = home.host()
    task = host.create(mode="notice")
    upgrade(unnoticed=True)
    host.begin("skill.list")
    wait_for_new_engine(home)
    assert home.host().call("task.list") == [task]
