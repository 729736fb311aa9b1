"""The login service: how `install` sets it up, and what `doctor` says of it."""

import json
import subprocess

import pytest

from tests.support.host import BIN, until
from tests.support.login_service import give_service_manager, service_file


def finding(home):
    findings = json.loads(home.catcron("doctor", "--json", check=False).stdout)
    return next(found for found in findings if found["subject"] == "service")


@pytest.mark.needs("linux")
def test_install_sets_it_up_unless_told_not_to_and_uninstall_removes_it(home, host):
    give_service_manager(home)
    host.create(mode="notice")
    assert "after a reboot no task runs" in home.catcron("install", "--no-service").stdout
    found = finding(home)
    assert (found["status"], found["cure"]) == ("warning", "Run `catcron service install`.")

    assert "The login service is running" in home.catcron("install").stdout
    assert home.host().call("hello")["persistent"]
    assert finding(home)["status"] == "ok"

    unit = service_file(home)
    (unit.parent / "default.target.wants" / unit.name).unlink()
    assert "disabled" in finding(home)["message"]

    home.catcron("uninstall")
    assert not unit.exists()
    until(lambda: not home.processes())


@pytest.mark.needs("linux")
def test_install_leaves_the_service_of_another_home_alone(home):
    give_service_manager(home)
    (unit := service_file(home)).parent.mkdir(parents=True)
    unit.write_text("another")
    assert "another installation's" in home.catcron("install").stderr
    assert unit.read_text() == "another"


@pytest.mark.needs("unix")
def test_a_system_with_no_service_manager_is_told_what_that_means(home, host):
    assert "no service manager" in home.catcron("install").stderr
    assert not service_file(home).exists()
    host.create(mode="notice")
    found = finding(home)
    assert found["status"] == "warning"
    assert all(words in found["message"] for words in ("no service manager", "after a reboot"))


@pytest.mark.needs("linux")
def test_a_serve_started_by_hand_is_not_taken_for_the_service(home):
    (idle_manager := home.path / "systemctl").write_text("#!/bin/sh\n")
    idle_manager.chmod(0o700)
    home.env["PATH"] = str(home.path)
    command = [BIN / "catcron", "serve"]
    with subprocess.Popen(command, env=home.env, stderr=subprocess.PIPE, text=True) as serve:
        try:
            assert "Serving" in serve.stderr.readline()
            said = home.catcron("service", "install").stdout
        finally:
            serve.terminate()
    assert f"when your own `catcron serve` (pid {serve.pid}) ends" in said
