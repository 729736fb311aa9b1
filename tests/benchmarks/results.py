"""The Results page and a search over 100,000 stored runs, and how long each holds the engine."""

import random
import statistics
import threading
import time
from contextlib import closing

from catcron.protocol.reasons import Why
from catcron.protocol.tasks import Outcome
from catcron.store.series import HOUR_MS
from catcron.tasks.history import new_run
from tests.benchmarks.tools import fresh_home
from tests.support.world import DAY, World

TASKS, RUNS_A_TASK = 200, 500
ROUNDS = 15
LETTERS = "eeeettaaooiinnsshrrdlcumwfgypbvk"
CALLS = {
    "the first page (run.feed)": ("run.feed", {}),
    "run.list": ("run.list", {"news": True}),
    "a search that finds one": ("run.feed", {"search": "zeppelin"}),
    "a search that finds all": ("run.feed", {"search": "report"}),
    "a search that finds none": ("run.feed", {"search": "no such thing as a jabberwock"}),
    "a search for two Chinese letters that finds none": ("run.feed", {"search": "価格"}),
    "a search for two Latin letters that finds none": ("run.feed", {"search": "qq"}),
    "the badge (task.summary)": ("task.summary", {}),
}


def store_runs(home, share_with_news):
    """Over the last 30 days, with results of 600 characters, and a year of one number."""
    home.state.mkdir()
    world, chance = World(home.state / "catcron.db"), random.Random(1)
    words = ["".join(chance.choices(LETTERS, k=chance.randint(2, 9))) for _ in range(20_000)]
    tasks = [world.create("@manual") for _ in range(TASKS)]
    records, now = [world.store.tasks.get(it.id) for it in tasks], int(time.time() * 1000)
    with world.store.transaction():
        for number in range(total := TASKS * RUNS_A_TASK):
            record, at = records[number % TASKS], now - 30 * DAY * (total - number) // total
            outcome = Outcome("unchanged", Why.unchanged())
            if number == 0 or chance.random() < share_with_news:
                said = " ".join(chance.choices(words, k=92))
                outcome = Outcome("success", result=f"Report {said}{' zeppelin' * (number == 0)}")
            world.scheduler.history.conclude(record, new_run(record.task, at, at), outcome, at)
        year = [(now - hour * HOUR_MS, chance.randint(4000, 7000) / 100) for hour in range(8784)]
        for task in tasks[-6:]:
            world.store.series.add(task.id, "value", year)
    world.store.database.close()
    return tasks[-1]


def timed(host, method, params):
    began = time.perf_counter()
    host.call(method, **params)
    return (time.perf_counter() - began) * 1000


def with_bystander(host, bystander, method, params):
    """The times of the calls, and the longest that another client waited meanwhile."""
    is_over, waits = threading.Event(), []

    def knock():
        while not is_over.wait(0.001):
            waits.append(timed(bystander, "cron.describe", {"crontab": "@manual"}))

    thread = threading.Thread(target=knock)
    thread.start()
    times = [timed(host, method, params) for _ in range(ROUNDS)]
    is_over.set()
    thread.join()
    return times, max(waits, default=0)


def measure():
    for share in (0.1, 1):
        with fresh_home() as home:
            task = store_runs(home, share)
            size = (home.state / "catcron.db").stat().st_size
            yield f"{share:.0%} of the runs have news; the database is {size / 1e6:.0f} MB"
            host, bystander = home.host(), home.host()
            bystander.call("cron.describe", crontab="@manual")
            calls = CALLS | {"a year of samples": ("task.series", {"id": task.id})}
            with closing(host), closing(bystander):
                for name, (method, params) in calls.items():
                    times, held = with_bystander(host, bystander, method, params)
                    median = statistics.median(times)
                    yield f"  {name}: {median:.0f} ms, worst {max(times):.0f}; held {held:.0f} ms"
