"""Kills the real engine at random moments under load, and checks what it promised.

For a long run: python -m tests.support.crashes 1000. With --steps, Chromium does a job meanwhile.
"""

import contextlib
import functools
import itertools
import json
import queue
import random
import re
import sqlite3
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psutil

from tests.support.host import Home, until
from tests.support.site import Site

TICKERS = 20
# These fail each first try.
RETRIERS = 3
REMINDERS_A_LIFE = 2
CHANNELS = ["hook", "notes"]


class Client:
    """Writes and listens through one host, and remembers what was acknowledged."""

    def __init__(self, name):
        self.name = name
        self.counter = itertools.count()
        self.expected = {}
        self.writes = 0
        self.has_begun = threading.Event()
        self.slots = []
        # The texts of runs that were seen to end, which each channel must get.
        self.owed = set()

    def check(self, host):
        self.has_begun.clear()
        stored = {task["id"]: task.get("prompt") for task in host.call("task.list")}
        for task_id, allowed in self.expected.items():
            assert stored.get(task_id, "removed") in allowed, f"a write to {task_id} was lost"
        self.expected = {key: {stored[key]} for key in self.expected if key in stored}

    def work(self, host, tickers):
        with contextlib.suppress(ConnectionError):
            for task in tickers:
                host.call("task.addListener", id=task["id"])
            for turn in itertools.count():
                self._write(host, f"{self.name} {next(self.counter)}")
                self.has_begun.set()
                if turn % 10 == 0 and turn < 10 * REMINDERS_A_LIFE:
                    self._remind(host, f"reminder {self.name} {next(self.counter)}")
                for request in self._triggers(host):
                    trigger = request["params"]["trigger"]
                    is_to_fail = trigger["name"].startswith("retry") and "attempt" not in trigger
                    host.fail(request, "not yet") if is_to_fail else host.reply(request)
        host.close()
        list(self._triggers(host))

    def _write(self, host, text):
        live = [key for key, allowed in self.expected.items() if "removed" not in allowed]
        if len(live) < 30:
            task_id = host.create(text, prompt=text)["id"]
        elif self.writes % 3:
            self.expected[task_id := live[-1]].add(text)
            host.call("task.update", id=task_id, changes={"prompt": text})
        else:
            self.expected[task_id := live[0]].add(text := "removed")
            host.call("task.remove", id=task_id)
        self.expected[task_id] = {text}
        self.writes += 1

    def _remind(self, host, text):
        task = host.create(text, mode="notice", prompt=text, notify=False, deliver=CHANNELS)
        if host.call("task.run", id=task["id"])["status"] == "success":
            self.owed.add(text)
        host.call("task.remove", id=task["id"])

    def _triggers(self, host):
        with contextlib.suppress(queue.Empty):
            while request := host.inbox.get_nowait():
                trigger = request["params"]["trigger"]
                self.slots.append(
                    (trigger["taskId"], trigger["scheduledAt"], trigger.get("attempt"))
                )
                yield request


class Outside:
    """The two channels, and a watched page that changes at every read."""

    def __init__(self, home, site):
        self._home, self._site = home, site
        numbers = itertools.count()
        site.pages |= {"/hook": "ok", "/page": lambda _: f"<p>v{next(numbers)}"}
        host = home.host()
        host.call("settings.set", changes={"allow_private_hosts": ["127.0.0.1"]})
        host.call("channel.add", name="hook", url=f"json://127.0.0.1:{site.port}/hook", inFile=True)
        host.call("channel.add", name="notes", folder="~/notes")
        watch = {"url": site.url("/page")}
        options = {"crontab": "@manual", "mode": "notice", "notify": False, "deliver": CHANNELS}
        self.watcher = host.create("watcher", watch=watch, **options)
        host.run(self.watcher)
        host.close()

    def check(self, host, owed, kills):
        """Returns how many changes of the page were told."""
        until(lambda: host.call("task.run", id=self.watcher["id"])["status"] == "success")
        until(lambda: not any(each["pending"] for each in host.call("channel.list")), seconds=600)
        visits = [visit for visit in self._site.visits if visit.path == "/hook"]
        # As a webhook would, this drops a post whose key it has seen.
        posts = {visit.headers["idempotency-key"]: json.loads(visit.body) for visit in visits}
        assert len(visits) - len(posts) <= kills, "more was repeated than the kills cut short"
        notes = [note.read_text("utf-8") for note in self._home.path.glob("notes/*.md")]
        texts = [post["message"].strip() for post in posts.values()]
        hooked = set(texts)
        # Two runs may fail in the same words, but a repeat of a note only replaces its file.
        assert len(texts) == len(notes), "a message was sent twice, or one channel missed it"
        assert hooked == {note.partition("\n\n")[2].strip() for note in notes}, "one channel missed"
        assert not owed - hooked, "a delivery was lost"
        # Each change starts from the page that the one before it ended with.
        changes = [list(map(int, re.findall(r"\bv(\d+)", text))) for text in texts]
        ends = [number for change in changes for number in change]
        assert [0, *ends[1:-1:2]] == ends[::2], (
            "a change of the page was lost, doubled or overtaken"
        )
        return len(ends) // 2


class Shopper:
    """A job of steps that must never send one order twice, nor succeed without sending it."""

    def __init__(self, home, site):
        self._site, self._orders = site, itertools.count(1)
        site.pages["/shop"] = (
            "<form method=post action=/buy><input name=n aria-label=Order><button>Buy</button>"
        )
        site.pages["/buy"] = lambda it: f"<h1>Receipt</h1><p id=n>{it.body[2:].decode()}"
        steps = [
            {"do": "open", "url": site.url("/shop", "site.test")},
            {"do": "fill", "target": {"name": "Order"}, "value": "{{input}}"},
            {"do": "click", "target": {"name": "Buy"}},
            {"do": "read", "target": {"selector": "#n"}, "name": "order", "as": "number"},
        ]
        options = {"crontab": "@manual", "mode": "notice", "notify": False, "steps": steps}
        with contextlib.closing(home.host()) as host:
            self._task = host.create("shopper", retry={"times": 3, "delaySeconds": 0.01}, **options)

    def order(self, host, dice):
        """Returns as the page opens, the order is sent or the run ends, for a kill near that."""
        path, seen = dice.choice(["/shop", "/buy", "/buy", None]), len(self._site.visits)
        order = {"id": self._task["id"], "input": str(next(self._orders))}
        host.call("task.runNow" if path else "task.run", **order)
        until(lambda: not path or any(each.path == path for each in self._site.visits[seen:]))

    def check(self, host):
        sent = [int(each.body[2:]) for each in self._site.visits if each.path == "/buy"]
        assert len(sent) == len(set(sent)), "an order was sent twice"
        done = [it["data"]["order"] for it in host.runs(self._task) if it["status"] == "success"]
        assert set(done) <= set(sent), "a run succeeded with no order"
        charted = host.call("task.series", id=self._task["id"]).get("order", [])
        assert [value for _, value in charted] == done[::-1], "the chart and the runs differ"
        return {"orders sent": len(sent), "orders seen through": len(done)}


def crash_repeatedly(home, kills, seed, has_steps=False):
    dice, clients = random.Random(seed), [Client("a"), Client("b")]
    with contextlib.closing(Site()) as site, contextlib.ExitStack() as stack:
        outside, shopper = Outside(home, site), None
        if has_steps:
            from tests.support.browsers import PlainChromium  # Windows has none of its drivers.

            stack.enter_context(contextlib.closing(PlainChromium(home)))
            shopper = Shopper(home, site)
        for life in range(kills):
            _live_and_die(home, clients, outside.watcher, dice, None if life % 5 else shopper)
        host = home.host()
        for client in clients:
            client.check(host)
        owed = {text for client in clients for text in client.owed}
        changes = outside.check(host, owed, kills)
        orders = shopper.check(host) if shopper else {}
    home.catcron("stop")
    _check_results(home)
    slots = Counter(slot for client in clients for slot in client.slots)
    assert max(slots.values(), default=1) == 1, "a slot, or a try of one, was delivered twice"
    return {
        "kills": kills,
        "acknowledged writes": sum(client.writes for client in clients),
        "slots delivered": sum(attempt is None for *_, attempt in slots),
        "retries": sum(attempt is not None for *_, attempt in slots),
        "reminders delivered": len(owed),
        "changes delivered": changes,
        **orders,
    }


def _check_results(home):
    with contextlib.closing(sqlite3.connect(home.state / "catcron.db")) as database:
        database.execute(
            "INSERT INTO result_words (result_words, rank) VALUES ('integrity-check', 1)"
        )
        ended = "SELECT id, status FROM runs WHERE status NOT IN ('waiting', 'running')"
        listed = database.execute("SELECT run_id, status FROM results")
        assert sorted(database.execute(ended)) == sorted(listed), "results and runs differ"


def _live_and_die(home, clients, watcher, dice, shopper):
    hosts = [home.host() for _ in clients]
    (pid,) = {host.call("hello")["pid"] for host in hosts}
    engine = psutil.Process(pid)
    for client, host in zip(clients, hosts, strict=True):
        client.check(host)
    create = functools.partial(hosts[0].create, crontab="* * * * * *")
    tickers = [create(f"tick {n}") for n in range(TICKERS)]
    retry = {"times": 1, "delaySeconds": 0.01}
    tickers += [create(f"retry {n}", retry=retry) for n in range(RETRIERS)]
    hosts[0].call("task.runNow", id=watcher["id"])
    with ThreadPoolExecutor() as pool:
        working = [pool.submit(c.work, h, tickers) for c, h in zip(clients, hosts, strict=True)]
        # Or on a slow machine every kill would come before the first write.
        for client in clients:
            client.has_begun.wait(60)
        if shopper:
            shopper.order(hosts[0], dice)
        # One kill in four is aimed at the milliseconds in which slots are claimed and sent. Another
        # leaves workers the time to start, so that it falls among their reads and deliveries.
        aimed = 1 - time.time() % 1 + dice.uniform(0, 0.008)
        time.sleep(dice.choice([aimed, dice.uniform(0.3, 1.5), *[dice.uniform(0, 0.3)] * 2]))
        engine.kill()
    for work in working:
        work.result()
    uri = f"{(home.state / 'catcron.db').as_uri()}?mode=ro"
    with contextlib.closing(sqlite3.connect(uri, uri=True)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Home(folder)) as own_home:
        print(crash_repeatedly(own_home, int(sys.argv[1]), time.time_ns(), "--steps" in sys.argv))
