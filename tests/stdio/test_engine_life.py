"""One engine per user, however it is started, stopped or broken."""

import contextlib
import sqlite3
import stat
import time

import psutil
import pytest

from tests.support.abilities import WINDOWS, WINE
from tests.support.crashes import crash_repeatedly
from tests.support.host import Home, Refused, until
from tests.support.model import say


def stop(home, host):
    host.call("engine.stop")
    until(lambda: not home.processes("catcron.engine"))


def test_hosts_that_start_together_share_one_engine(home):
    hosts = [home.host() for _ in range(8)]
    assert len({host.call("hello")["pid"] for host in hosts}) == 1
    assert len(home.processes("catcron.engine")) == 1


def test_a_stale_socket_and_lock_heal(home, host):
    task = host.create()
    home.processes("catcron.engine")[0].kill()
    assert host.process.wait(30) == 1
    assert (home.state / "engine.sock").exists()
    assert home.host().call("task.list") == [task]


def test_a_client_that_arrives_as_the_engine_exits_is_served(home, host):
    for _ in range(5):
        pid = host.call("hello")["pid"]
        host.call("engine.stop")
        host = home.host()
        assert host.call("hello")["pid"] != pid


def test_the_engine_stays_up_for_a_task_that_needs_no_browser_until_its_last_slot(home, host):
    last = int(time.time() * 1000) + 8000
    task = host.create(mode="notice", crontab="* * * * * *", until=last)
    assert host.close() == 0
    until(lambda: not home.processes())
    assert time.time() * 1000 > last - 1000
    assert "nextruntime" not in home.host().call("task.get", id=task["id"])


def test_the_engine_exits_after_its_last_client_if_each_task_needs_a_browser(home, host):
    host.create(crontab="* * * * * *")
    host.create("paused", mode="notice", enabled=False)
    host.create("by hand", mode="notice", crontab="@manual")
    host.create("logins", mode="internal", browserHosts=["bank.test"])
    host.create("drawn", mode="notice", watch={"url": "https://bank.test/", "browser": True})
    assert host.close() == 0
    until(lambda: not home.processes())
    assert not (home.state / "engine.sock").exists()


@pytest.mark.parametrize("chosen_home", [False, True])
def test_the_host_answers_in_an_awkward_home_with_no_path_and_a_noisy_library(
    tmp_path, chosen_home
):
    with contextlib.closing(
        Home(tmp_path / ("私の home #% " * 8 + "x" if WINDOWS else "私の home #?% " * 12))
    ) as home:
        (home.path / "sitecustomize.py").write_text("print('a library says hello')")
        home.env = home.least_env | {"PATH": "", "PYTHONPATH": str(home.path), "TZ": "JST-9"}
        if chosen_home:
            home.env["CATCRON_HOME"] = str(home.state)
        host = home.host()
        assert host.create(crontab="0 9 * * *")["nextruntime"] % 86_400_000 == 0
        assert host.close() == 0
        assert host.inbox.empty()
        assert list(home.path.rglob("catcron.db"))


@pytest.mark.skipif(WINE, reason="wine cannot list a process's sockets")
def test_no_port_is_open(home, host):
    host.call("skill.list")
    sockets = [each for process in home.processes() for each in process.net_connections("inet")]
    # On Windows, asyncio wakes itself through a pair of connected sockets.
    assert [each for each in sockets if not (WINDOWS and each.raddr)] == []


def test_state_is_private_and_logs_hold_no_token(home, host):
    page = host.install("s", "@grant CAT.agent.opfs", "@grant GM_log")
    page.call("opfs.write", path="deep/file", content="x")
    for _ in range(1800):
        page.log("x" * 2000)
    host.call("settings.set", changes={"daily_token_limit": 5})
    # Windows has access lists instead, which test_windows.py reads.
    for path in [] if WINDOWS else [home.state, *home.state.rglob("*")]:
        assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600), path
    logs = list(home.state.glob("engine.log*"))
    assert len(logs) == 3
    assert all(log.stat().st_size <= 1_000_000 for log in logs)
    assert all(page.script["token"] not in log.read_text() for log in logs)


def test_tasks_follow_a_change_of_zone_between_starts(home, host):
    task = host.create(crontab="0 9 * * *")
    stop(home, host)
    home.env["TZ"] = "Asia/Tokyo"
    assert home.host().call("task.get", id=task["id"])["nextruntime"] % 86_400_000 == 0


def from_the_future(path):
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 999")


def with_a_torn_page(path):
    data = path.read_bytes()
    path.write_bytes(data[:8192] + b"\xa5" * 8192 + data[16384:])


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (from_the_future, "newer catcron"),
        (with_a_torn_page, "damaged"),
        (lambda path: path.write_bytes(b"not a database" * 100), "damaged"),
    ],
)
def test_a_database_that_we_cannot_use_is_explained_and_left_untouched(home, host, spoil, words):
    host.create()
    stop(home, host)
    path = home.state / "catcron.db"
    spoil(path)
    before = path.read_bytes()
    host = home.host()
    with pytest.raises(Refused, match=words):
        host.create("another")
    stop(home, host)
    assert path.read_bytes() == before


@pytest.mark.needs("full disk")
def test_a_disk_that_takes_no_more_is_an_error_and_loses_nothing(home, host):
    (engine,) = until(lambda: host.call("hello") and home.processes("catcron.engine"))
    unlimited = engine.rlimit(psutil.RLIMIT_FSIZE)
    engine.rlimit(psutil.RLIMIT_FSIZE, (1_000_000, unlimited[1]))
    stored = []

    def fill():
        for n in range(100):
            stored.append(host.create(f"task {n}", prompt="x" * 50_000))

    with pytest.raises(Refused) as refusal:
        fill()
    assert refusal.value.code == "storage"
    assert stored
    assert host.call("task.list") == stored
    engine.rlimit(psutil.RLIMIT_FSIZE, unlimited)
    stored.append(host.create("after"))
    engine.kill()
    assert home.host().call("task.list") == stored


@pytest.mark.needs("full disk")
def test_an_answer_and_its_tokens_are_kept_until_a_full_disk_can_take_them(home, host, model):
    task = host.create(mode="internal")
    (engine,) = home.processes("catcron.engine")
    unlimited = engine.rlimit(psutil.RLIMIT_FSIZE)

    def fill_the_disk_and_answer(_):
        engine.rlimit(psutil.RLIMIT_FSIZE, (1, unlimited[1]))
        return say("paid for").but(usage={"input_tokens": 100})

    model.script(fill_the_disk_and_answer)
    ended = host.begin("task.run", id=task["id"])
    until(lambda: "schedulerError" in host.call("engine.status"), seconds=90)
    engine.rlimit(psutil.RLIMIT_FSIZE, unlimited)

    run = ended.result(30)
    assert (run["result"], run["usage"]["inputTokens"]) == ("paid for", 100)
    assert host.call("usage.list")["totalToday"] == 120
    assert len(host.call("run.get", id=run["id"])["messages"]) == 2


def test_kills_under_load_lose_no_write_or_delivery_and_repeat_no_slot(home):
    tally = crash_repeatedly(home, kills=8, seed=1)
    assert tally["acknowledged writes"] > 8
    assert tally["slots delivered"] > 0
    assert tally["reminders delivered"] > 0
    assert tally["changes delivered"] > 0
