"""The CPU time that 100 unchanged pages cost when they are due together, against urlwatch."""

import contextlib
import json
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta

import psutil

from tests.benchmarks.tools import compare, fresh_home
from tests.support.host import until
from tests.support.site import Reply, Site

PAGES = 100
ROUNDS = 3
ROW = '<tr><td><a href="/item/{0}">Item {0}</a></td><td class="price">{0}0 yen</td></tr>\n'


def page(visit):
    """40 kB with no validators, so that both sides get the whole of it each time."""
    rows = "".join(ROW.format(n) for n in range(510))
    return Reply(f"<title>{visit.path}</title><main><table>{rows}</table></main>")


def with_new_token(visit):
    """The same text in other bytes, which must be parsed."""
    return Reply(f"{page(visit).body}<!-- {datetime.now(UTC)} -->")


def with_token_inside(visit):
    """Now the watched part's own markup differs, so its text must be taken again."""
    token = f'<input type="hidden" value="{datetime.now(UTC)}"></main>'
    return Reply(page(visit).body.replace("</main>", token))


PAGES_SERVED = {
    "the same bytes": page,
    "a new token in each": with_new_token,
    "a new token in the watched part": with_token_inside,
}


def cpu_ms(*processes):
    """With the children that have ended."""
    return sum(sum(process.cpu_times()[:4]) for process in processes) * 1000


def catcron_rounds(urls):
    with fresh_home() as home:
        host = home.host()
        host.call("settings.set", changes={"allow_private_hosts": ["127.0.0.1"]})
        watches = [{"url": url, "selector": "main"} for url in urls]
        tasks = [host.create(each["url"], mode="notice", watch=each) for each in watches]
        (engine,) = home.processes("catcron.engine")
        for _ in range(ROUNDS + 1):
            # As after an hour's wait, no worker is left from the round before.
            for worker in engine.children():
                worker.kill()
            until(lambda: not engine.children())
            due = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=4)
            changes = {"crontab": f"@at {due:%Y-%m-%dT%H:%M:%S}"}
            for edit in [host.begin("task.update", id=t["id"], changes=changes) for t in tasks]:
                edit.result()
            assert time.time() < due.timestamp() - 0.5, "setting up took too long"
            spent = cost_until_idle(engine, due)
            runs = [host.runs(task)[0] for task in tasks]
            assert {run["status"] for run in runs} == {"skipped"}, runs
            assert min(run["starttime"] for run in runs) >= due.timestamp() * 1000
            yield spent


def cost_until_idle(engine, due):
    """Watched from outside, since asking the engine would add to its cost."""
    time.sleep(0.2)
    start, last = cpu_ms(engine), None
    time.sleep(max(due.timestamp() - time.time(), 0))
    while (now := cpu_ms(engine, *engine.children())) != last or not engine.children():
        last = now
        time.sleep(0.7)
    return now - start


def urlwatch_rounds(urls):
    with fresh_home() as home:
        jobs = [{"url": url, "filter": [{"css": "main"}, {"html2text": "re"}]} for url in urls]
        (home.path / "urls.yaml").write_text("\n---\n".join(map(json.dumps, jobs)))
        command = [sys.executable, "-m", "urlwatch.cli", "--urls", home.path / "urls.yaml"]
        for number in range(ROUNDS + 1):
            start = sum(psutil.Process().cpu_times()[2:4])
            done = subprocess.run(command, env=home.env, capture_output=True, check=True)
            assert b"ERROR" not in done.stdout
            assert bool(done.stdout) == (number == 0), done.stdout[:500]
            yield (sum(psutil.Process().cpu_times()[2:4]) - start) * 1000


def measure():
    for what, serve in PAGES_SERVED.items():
        with contextlib.closing(Site()) as site:
            site.pages["/"] = serve
            urls = [site.url(f"/?page={n}") for n in range(PAGES)]
            # The first round sets the baselines.
            ours, theirs = (list(rounds(urls))[1:] for rounds in (catcron_rounds, urlwatch_rounds))
        yield compare(f"CPU for {PAGES} unchanged pages, {what}", ours, "urlwatch", theirs)
