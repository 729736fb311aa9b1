"""1,000 event tasks due in the same second, against APScheduler 3 with its SQLite job store."""

import queue
import time
from datetime import UTC, datetime

from apscheduler.schedulers.background import BackgroundScheduler

from tests.benchmarks.tools import compare, fill, fresh_home

TASKS = 1000
ROUNDS = 5
fired = queue.Queue()


def fire():
    fired.put(time.time())


def moment_in(seconds):
    return datetime.fromtimestamp(int(time.time()) + seconds, UTC)


def catcron_burst():
    with fresh_home() as home:
        host, due = home.host(), moment_in(4)
        for task in fill(host, TASKS, f"{due.second} {due.minute} * * * *"):
            host.call("task.addListener", id=task["id"])
        assert time.time() < due.timestamp(), "setting up took too long"
        for _ in range(TASKS):
            host.reply(host.expect("task.trigger"))
        return (host.last_arrival - due.timestamp()) * 1000


def apscheduler_burst():
    with fresh_home() as home:
        scheduler, due = BackgroundScheduler(timezone=UTC), moment_in(10)
        scheduler.add_jobstore("sqlalchemy", url=f"sqlite:///{home.path}/jobs.db")
        scheduler.start()
        for _ in range(TASKS):
            scheduler.add_job(
                fire, "cron", second=due.second, minute=due.minute, misfire_grace_time=None
            )
        assert time.time() < due.timestamp(), "setting up took too long"
        last = max(fired.get(timeout=60) for _ in range(TASKS))
        scheduler.shutdown()
        return (last - due.timestamp()) * 1000


def measure():
    ours, theirs = zip(
        *[(catcron_burst(), apscheduler_burst()) for _ in range(ROUNDS)], strict=True
    )
    yield compare("until all 1,000 are delivered", ours, "APScheduler", theirs)
