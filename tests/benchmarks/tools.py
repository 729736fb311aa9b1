"""What the benchmarks share."""

import contextlib
import math
import statistics
import tempfile

from tests.support.host import Home


@contextlib.contextmanager
def fresh_home():
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Home(folder)) as home:
        yield home


def fill(caller, count, crontab=None):
    """Store tasks, by default spread over the year so that few come due."""

    def create(n):
        spread = f"{n % 60} {n % 24} {n % 28 + 1} {n % 11 + 1} *"
        return caller.begin(
            "task.create", name=f"task {n}", crontab=crontab or spread, mode="event"
        )

    return [answer.result() for answer in [create(n) for n in range(count)]]


def spread_of(samples):
    ordered = sorted(samples)
    p99 = ordered[math.ceil(len(ordered) * 0.99) - 1]
    return f"median {statistics.median(ordered):g} ms, p99 {p99:g} ms, worst {ordered[-1]:g} ms"


def compare(what, ours, baseline, theirs):
    ours, theirs = statistics.median(ours), statistics.median(theirs)
    return f"{what}: {ours:.2f} ms; {baseline}: {theirs:.2f} ms; ratio {ours / theirs:.2f}"


def megabytes(process):
    return process.memory_info().rss / 1e6
