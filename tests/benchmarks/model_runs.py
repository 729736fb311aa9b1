"""How soon a run reaches its model, and what many runs cost."""

import contextlib
import statistics
import subprocess
import sys
import time
from datetime import UTC, datetime

import psutil

from tests.benchmarks.tools import fresh_home, megabytes, spread_of
from tests.support.host import until
from tests.support.model import ScriptedModel, say

SLOTS = 15
RUNS = 50
_IMPORT = "import time; t = time.perf_counter(); import anthropic; print(time.perf_counter() - t)"
_PLAIN_LOOP = f"""
import time, anthropic
client = anthropic.Anthropic()
for _ in range({RUNS}):
    asked = [{{"role": "user", "content": [{{"type": "text", "text": "task"}}]}}]
    with client.messages.stream(model="claude-any", max_tokens=16000, messages=asked) as stream:
        stream.get_final_message()
print(time.process_time())
"""


@contextlib.contextmanager
def _machine():
    with fresh_home() as home, contextlib.closing(ScriptedModel()) as model:
        home.env |= {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "benchmark"}
        yield home, home.host(), model


def _python(home, code):
    done = subprocess.run(
        [sys.executable, "-c", code], env=home.env, capture_output=True, check=True
    )
    return float(done.stdout)


def _create_for(host, name, second):
    crontab = f"@at {datetime.fromtimestamp(second, UTC):%Y-%m-%dT%H:%M:%S}+00:00"
    return host.create(name, mode="internal", crontab=crontab)


def _cpu_seconds(home):
    """Of the engine and its workers, living and dead."""
    (engine,) = home.processes("catcron.engine")
    total = sum(engine.cpu_times()[:4])
    for worker in engine.children():
        with contextlib.suppress(psutil.Error):
            total += sum(worker.cpu_times()[:2])
    return total


def measure_start():
    with _machine() as (home, host, model):
        arrivals = []
        model.script(*[lambda _: arrivals.append(time.time()) or say("ok")] * (2 * SLOTS))
        slots = range(first := int(time.time()) + 15, first + SLOTS)
        tasks = [_create_for(host, f"at {slot}", slot) for slot in slots]
        until(lambda: len(arrivals) == SLOTS, 60)
        late = [round((came - slot) * 1000) for came, slot in zip(arrivals, slots, strict=True)]
        yield f"a slot to the first request: {spread_of(late)}; with no worker before, {late[0]} ms"

        waits = []
        for task in tasks:
            time.sleep(0.2)
            asked = time.time()
            assert host.run(task)["status"] == "success"
            waits.append(arrivals[-1] - asked)
        ours = statistics.median(waits)
        theirs = statistics.median(_python(home, _IMPORT) for _ in range(3))
        yield (
            f"runNow to the first request: {ours * 1000:.0f} ms; importing the SDK: "
            f"{theirs * 1000:.0f} ms; ratio {ours / theirs:.3f}"
        )


def measure_many():
    with _machine() as (home, host, model):
        host.call("hello")
        before, slot = _cpu_seconds(home), int(time.time()) + 15
        tasks = [_create_for(host, f"task {number}", slot) for number in range(RUNS)]
        until(lambda: len(model.requests) == RUNS, 70)
        time.sleep(1)
        ours, workers = _cpu_seconds(home) - before, len(home.processes("catcron.worker"))
        assert all(host.runs(task)[0]["status"] == "success" for task in tasks)
        theirs = _python(home, _PLAIN_LOOP)
        yield (
            f"{RUNS} one-reply runs due together, CPU for each: {ours / RUNS * 1000:.0f} ms in "
            f"{workers} workers; a plain loop: {theirs / RUNS * 1000:.0f} ms; "
            f"ratio {ours / theirs:.2f}"
        )


def measure_rest():
    with _machine() as (home, host, _):
        assert host.run(host.create(mode="internal"))["status"] == "success"
        ended = time.monotonic()
        while home.processes("catcron.worker") and time.monotonic() < ended + 120:
            time.sleep(1)
        (engine,), workers = home.processes("catcron.engine"), home.processes("catcron.worker")
        yield (
            f"{time.monotonic() - ended:.0f} s after a run: {len(workers)} workers; "
            f"engine {megabytes(engine):.1f} MB"
        )
