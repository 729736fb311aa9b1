"""What it costs to leave running, with many tasks and after many runs."""

import contextlib
import statistics
import time

from tests.benchmarks.lateness import listen, listening_page
from tests.benchmarks.startup import cold_start
from tests.benchmarks.tools import fill, fresh_home, megabytes, spread_of
from tests.support.model import ScriptedModel

IDLE_SECONDS = 60


def cpu_seconds(process):
    """From the kernel's nanosecond counters, since psutil counts in hundredths of a second."""
    total = 0
    for thread in process.threads():
        with open(f"/proc/{process.pid}/task/{thread.id}/schedstat") as counters:
            total += int(counters.read().split()[0])
    return total / 1e9


def idle_cost(home):
    (engine,), (relay,) = home.processes("catcron.engine"), home.processes("catcron-host")
    time.sleep(1)
    before = cpu_seconds(engine)
    time.sleep(IDLE_SECONDS)
    share = (cpu_seconds(engine) - before) / IDLE_SECONDS
    return (
        f"engine {megabytes(engine):.1f} MB, {share:.3%} of a core; relay {megabytes(relay):.1f} MB"
    )


def measure_idle():
    with fresh_home() as home, contextlib.closing(ScriptedModel()) as model:
        home.env |= {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "benchmark"}
        host = home.host()
        fill(host, 100)
        yield f"100 tasks: {idle_cost(home)}"
        run = host.run(host.create(mode="internal"))
        assert run["status"] == "success"
        host.call("task.table"), host.call("run.get", id=run["id"])
        yield f"after an internal run and the dashboard's calls: {idle_cost(home)}"


def measure_scale():
    for count in (10_000, 100_000):
        with fresh_home() as home:
            with listening_page(home, count) as stage:
                _, late = listen(stage, 60)
                task, gets = stage.host.create(), []
                for _ in range(2000):
                    start = time.perf_counter()
                    stage.host.call("task.get", id=task["id"])
                    gets.append((time.perf_counter() - start) * 1000)
                memory = megabytes(*home.processes("catcron.engine"))
            stage.host.close()
            start_up = statistics.median(cold_start(home) for _ in range(5))
        yield (
            f"{count:,} tasks: lateness {spread_of(late)}; get {statistics.median(gets):.2f} ms; "
            f"start-up {start_up:.0f} ms; {memory:.1f} MB"
        )


def measure_runs():
    with fresh_home() as home:
        host = home.host()
        tasks = fill(host, 20)
        for task in tasks:
            host.call("task.addListener", id=task["id"])
        for done in range(len(tasks), 100_001, len(tasks)):
            for task in tasks:
                host.begin("task.runNow", id=task["id"])
            for _ in tasks:
                host.reply(host.expect("task.trigger"))
            if done % 20_000 == 0:
                size = sum(file.stat().st_size for file in home.state.glob("catcron.db*")) / 1e6
                memory = megabytes(*home.processes("catcron.engine"))
                yield f"after {done:,} runs of 20 tasks: {memory:.1f} MB, database {size:.1f} MB"
