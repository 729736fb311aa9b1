"""The engine's time and memory for a job, at its usual size and at ten times that."""

from tests.benchmarks.tools import fill, fresh_home, megabytes
from tests.support.stage import OPFS, TASK


def wait_for(answers):
    for answer in list(answers):
        answer.result()


def values(host, count):
    page = host.install("values", "@grant GM_setValue", "@grant GM_getValue")
    wait_for(page.begin("gm.setValue", name=str(n), value=f'"{n:0100}"') for n in range(count))
    page.call("gm.values")


def files(host, count):
    page = host.install("files", OPFS)
    for n in range(count):
        page.call("opfs.write", path=f"{n}.txt", content="x" * 100)
    page.call("opfs.list")


def scripts(host, count):
    for n in range(count):
        host.install(f"script {n}", "@match *://site.test/*", TASK, body="//" + "x" * 10_000)
    host.call("script.list")


def history(host, count):
    tasks = [host.create(f"{n}", mode="notice", notify=False) for n in range(count // 250)]
    wait_for(host.begin("task.runNow", id=task["id"]) for task in tasks * 250)
    for task in tasks:
        host.runs(task)


def listing(host, count):
    fill(host, count)
    host.call("task.list")


USUAL_SIZES = {values: 1000, files: 500, scripts: 100, history: 1000, listing: 2000}


def cost_of(job, count):
    with fresh_home() as home:
        host = home.host()
        host.call("engine.status")
        (engine,) = home.processes("catcron.engine")
        cpu, memory = sum(engine.cpu_times()[:2]), megabytes(engine)
        job(host, count)
        return sum(engine.cpu_times()[:2]) - cpu, megabytes(engine) - memory


def measure():
    for job, size in USUAL_SIZES.items():
        costs = {count: cost_of(job, count) for count in (size, 10 * size)}
        told = [f"{count:,}: {cpu:.2f} s, +{grown:.1f} MB" for count, (cpu, grown) in costs.items()]
        yield f"{job.__name__}: {'; '.join(told)}"
