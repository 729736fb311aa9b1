"""A thousand watches: due together, on disk after their changes, and at the engine's start."""

import contextlib
import random
import sqlite3
import statistics
import string
import time
from datetime import UTC, datetime, timedelta

from tests.benchmarks.tools import fresh_home
from tests.support.host import until
from tests.support.site import Reply, Site

WATCHES, HOSTS = 1000, 60
CHANGES = 300
dice = random.Random(30)
# Real words are few, so text packs to about this much.
WORDS = ["".join(dice.choices(string.ascii_lowercase, k=dice.randint(2, 9))) for _ in range(5000)]


def line():
    return f"<p>{' '.join(dice.choices(WORDS, k=12))}"


def measure_crowd():
    with fresh_home() as home, contextlib.ExitStack() as stack:
        host, hosts = home.host(), [f"127.0.0.{n + 1}" for n in range(HOSTS)]
        sites = [stack.enter_context(contextlib.closing(Site(each))) for each in hosts]
        page = "".join(line() for _ in range(100))
        for site in sites:
            site.pages |= {
                "/well": page,
                "/dead": Reply("", 503),
                "/hung": lambda _: time.sleep(90) or "",
            }
        host.call("settings.set", changes={"allow_private_hosts": hosts})
        kinds = dice.sample(["well", "dead", "hung"], WATCHES, counts=[900, 80, 20])
        due = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=8)
        options = {"mode": "notice", "crontab": f"@at {due:%Y-%m-%dT%H:%M:%S}", "timezone": "UTC"}
        urls = (sites[n % HOSTS].url(f"/{it}?{n}", hosts[n % HOSTS]) for n, it in enumerate(kinds))
        made = [host.begin("task.create", name=it, watch={"url": it}, **options) for it in urls]
        tasks = [each.result() for each in made]
        assert time.time() < due.timestamp(), "setting up took too long"
        time.sleep(due.timestamp() + 35 - time.time())
        runs = [host.runs(task)[0] for task in tasks if "/well" in task["name"]]
        ends = [it["endtime"] / 1000 - due.timestamp() for it in runs if it["status"] == "skipped"]
    yield f"{len(ends)} of {len(runs)} healthy ones were read, the last after {max(ends):.1f} s"


def size_of(home):
    home.catcron("stop")
    return sum(file.stat().st_size for file in home.state.glob("*.db*"))


def measure_disk():
    for what, count in (("all new", 100), ("one line", 1)):
        with fresh_home() as home, contextlib.closing(Site()) as site:
            host, lines = home.host(), [line() for _ in range(100)]
            site.pages["/"] = lambda _, lines=lines: "".join(lines)
            host.call("settings.set", changes={"allow_private_hosts": ["127.0.0.1"]})
            tasks = [
                host.create(str(n), mode="notice", watch={"url": site.url()}) for n in range(3)
            ]
            for task in tasks:
                host.run(task)
            host.close()
            before, host = size_of(home), home.host()
            for number in range(CHANGES):
                if number % 3 == 0:
                    for at in dice.sample(range(100), count):
                        lines[at] = line()
                assert host.call("task.run", id=tasks[number % 3]["id"])["status"] == "success"
            host.close()
            each = (size_of(home) - before) / CHANGES / 1000
            yield f"a change of an 8 kB page, {what}: {each:.1f} kB"


def cold_start_ms(home):
    home.catcron("stop")
    until(lambda: not home.processes("catcron.engine"))
    start = time.perf_counter()
    with contextlib.closing(home.host()) as host:
        host.call("task.summary")
        return (time.perf_counter() - start) * 1000


def measure_start():
    with fresh_home() as empty, fresh_home() as full:
        with contextlib.closing(full.host()) as host:
            tasks = [host.create(str(n), mode="notice") for n in range(100)]
            runs = [host.run(task)["id"] for task in tasks]
        size_of(full)
        with contextlib.closing(sqlite3.connect(next(full.state.glob("*.db")))) as sql, sql:
            insert = (
                "INSERT INTO steps (run_id, message) VALUES (?, json_quote(hex(randomblob(5000))))"
            )
            sql.executemany(insert, ((runs[n % 100],) for n in range(100_000)))
        size = size_of(full) / 1e9
        pairs = [(cold_start_ms(full), cold_start_ms(empty)) for _ in range(9)]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    yield f"with {size:.1f} GB: {ours:.0f} ms; empty: {theirs:.0f} ms; ratio {ours / theirs:.2f}"
