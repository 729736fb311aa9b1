"""The worker processes, seen from outside."""

import sys

import pytest

from tests.support.host import Refused, until


def workers(home):
    return home.processes("catcron.worker")


def plant(home, tmp_path, code):
    """Have each Python process run `code` as it starts."""
    (tmp_path / "sitecustomize.py").write_text(code)
    home.env["PYTHONPATH"] = str(tmp_path)


def test_a_worker_takes_the_next_job_of_its_kind_and_ends_with_the_engine(home, host):
    host.call("skill.list")
    (first,) = workers(home)
    host.call("skill.list")
    assert workers(home) == [first]

    host.call("engine.stop")
    until(lambda: not workers(home))


def test_an_idle_worker_that_died_is_replaced(home, host):
    listed = host.call("skill.list")
    (first,) = workers(home)
    first.kill()
    until(lambda: not first.is_running())
    assert host.call("skill.list") == listed


def test_a_fault_in_a_job_reaches_the_log_with_its_traceback(home, tmp_path):
    plant(home, tmp_path, "import catcron.store.skills as s\ns.installed_names = lambda: 1 / 0")

    with pytest.raises(Refused, match="ZeroDivisionError; see `catcron logs`"):
        home.host().call("skill.list")

    log = home.state / "engine.log"
    until(lambda: "ZeroDivisionError" in log.read_text())
    assert "in list_skills" in log.read_text()
    until(lambda: not workers(home))


@pytest.mark.parametrize("victim", ["catcron.worker", "catcron.engine"])
def test_a_worker_s_children_end_with_it(home, tmp_path, victim):
    started = tmp_path / "started"
    command = [sys.executable, "-c", f"import time; open({str(started)!r}, 'w'); time.sleep(600)"]
    start_child = f"lambda: subprocess.Popen({command!a}) and []"
    code = f"import subprocess, catcron.store.skills as s\ns.installed_names = {start_child}"
    plant(home, tmp_path, code)
    home.host().call("skill.list")
    until(started.exists)
    assert home.processes("sleep(600)")

    home.processes(victim)[0].kill()

    until(lambda: not home.processes("sleep(600)"))


def test_a_job_that_takes_too_much_memory_is_ended_and_told_which_limit_it_met(home, tmp_path):
    hoard = "lambda: [[b'x' * 2**26 for _ in range(20)], time.sleep(600)]"
    plant(home, tmp_path, f"import time, catcron.store.skills as s\ns.installed_names = {hoard}")

    with pytest.raises(Refused, match="limit of 1,024 MB of memory") as refusal:
        home.host().call("skill.list")

    assert refusal.value.code == "limitExceeded"
    until(lambda: not workers(home))


def test_memory_that_is_only_reserved_does_not_count(home, tmp_path):
    reserve = "lambda: [mmap.mmap(-1, 3 * 2**29), time.sleep(0.3)] and []"
    code = f"import mmap, time, catcron.store.skills as s\ns.installed_names = {reserve}"
    plant(home, tmp_path, code)
    assert [skill["name"] for skill in home.host().call("skill.list")] == ["web-search"]
