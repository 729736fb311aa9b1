"""Kills the real engine at random moments under load, and checks what it promised.

For a long run: python -m tests.support.crashes 1000
"""

import contextlib
import itertools
import os
import queue
import random
import signal
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.support.host import Home

TICKERS = 20


class Client:
    """Writes and listens through one host, and remembers what was acknowledged."""

    def __init__(self, name):
        self.name = name
        self.counter = itertools.count()
        self.expected = {}
        self.writes = 0
        self.slots = []

    def check(self, host):
        stored = {task["id"]: task.get("prompt") for task in host.call("task.list")}
        for task_id, allowed in self.expected.items():
            assert stored.get(task_id, "removed") in allowed, f"a write to {task_id} was lost"
        self.expected = {key: {stored[key]} for key in self.expected if key in stored}

    def work(self, host, tickers):
        with contextlib.suppress(ConnectionError):
            for task in tickers:
                host.call("task.addListener", id=task["id"])
            while True:
                self._write(host, f"{self.name} {next(self.counter)}")
                for request in self._triggers(host):
                    host.reply(request)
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

    def _triggers(self, host):
        with contextlib.suppress(queue.Empty):
            while request := host.inbox.get_nowait():
                trigger = request["params"]["trigger"]
                self.slots.append((trigger["taskId"], trigger["scheduledAt"]))
                yield request


def crash_repeatedly(home, kills, seed):
    dice, clients = random.Random(seed), [Client("a"), Client("b")]
    for _ in range(kills):
        hosts = [home.host() for _ in clients]
        (pid,) = {host.call("hello")["pid"] for host in hosts}
        for client, host in zip(clients, hosts, strict=True):
            client.check(host)
        tickers = [hosts[0].create(f"tick {n}", crontab="* * * * * *") for n in range(TICKERS)]
        with ThreadPoolExecutor() as pool:
            working = [pool.submit(c.work, h, tickers) for c, h in zip(clients, hosts, strict=True)]
            # One kill in four is aimed at the milliseconds in which slots are claimed and sent.
            aimed = 1 - time.time() % 1 + dice.uniform(0, 0.008)
            time.sleep(aimed if dice.random() < 0.25 else dice.uniform(0, 0.3))
            os.kill(pid, signal.SIGKILL)
        for work in working:
            work.result()
        uri = f"{(home.state / 'catcron.db').as_uri()}?mode=ro"
        with contextlib.closing(sqlite3.connect(uri, uri=True)) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    for client in clients:
        client.check(home.host())
    slots = Counter(slot for client in clients for slot in client.slots)
    assert max(slots.values(), default=1) == 1, "a slot was delivered twice"
    writes = sum(client.writes for client in clients)
    return {"kills": kills, "acknowledged writes": writes, "slots delivered": len(slots)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Home(folder)) as own_home:
        print(crash_repeatedly(own_home, int(sys.argv[1]), seed=time.time_ns()))
