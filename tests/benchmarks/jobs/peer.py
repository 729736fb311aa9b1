"""Chrome's Recorder and @puppeteer/replay: python -m tests.benchmarks.jobs.peer [APP|miniwob...]"""

import json
import shutil
import statistics
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

from tests.benchmarks.jobs import APPS, miniwob
from tests.benchmarks.jobs.common import BROWSER_FLAGS, chromium, page_at
from tests.benchmarks.jobs.recorder import record, record_at
from tests.benchmarks.real_apps.common import CACHE

__all__ = ["Peer", "record", "record_at"]

REPLAY, PUPPETEER = "3.1.3", "24.8.2"


def installed_player():
    folder = CACHE / f"puppeteer-replay-{REPLAY}-{PUPPETEER}"
    if not (folder / "complete").exists():
        folder.mkdir(parents=True, exist_ok=True)
        packages = [f"@puppeteer/replay@{REPLAY}", f"puppeteer-core@{PUPPETEER}"]
        install = ["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder]
        subprocess.run([*install, *packages], check=True)
        (folder / "complete").touch()
    # A module finds its imports beside itself.
    return shutil.copy(Path(__file__).with_name("replay.mjs"), folder)


class Peer:
    """After a replay, `error` says why it stopped."""

    error = None

    def __enter__(self):
        browser = [shutil.which("chromium"), "--no-sandbox", *BROWSER_FLAGS]
        self._node = subprocess.Popen(
            ["node", installed_player(), *browser],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self._answer()
        return self

    def __exit__(self, *_):
        try:
            self._node.communicate(timeout=20)
        finally:
            self._node.kill()

    def replay(self, recording):
        print(json.dumps(recording), file=self._node.stdin, flush=True)
        answer = json.loads(self._answer())
        self.error = answer["error"]
        return self.error is None, answer["seconds"]

    def _answer(self):
        if not (line := self._node.stdout.readline()):
            raise RuntimeError("The player has ended")
        return line


def recordings_of(app, site):
    recordings = {}
    with chromium() as browser:
        for job in app.jobs:
            site.reset()
            with page_at(browser, "about:blank") as page:
                recordings[job] = record(page, site, job)
            if site.judge(job) != "done":
                raise RuntimeError(f"A job of {app.name} failed while it was recorded")
    return recordings


def replays(site, recordings, side):
    with Peer() as peer:
        for job, recording in recordings.items():
            for variant in [None, *(job.variants if side == "old" else ())]:
                site.reset()
                if variant:
                    site.vary(job, variant)
                _, seconds = peer.replay(recording)
                yield variant or side, site.judge(job), seconds


def measure(app):
    with app.serve("old") as site:
        recordings = recordings_of(app, site)
        results = list(replays(site, recordings, "old"))
    with app.serve("new") as site:
        results += replays(site, recordings, "new")
    counts = defaultdict(Counter)
    for case, verdict, _ in results:
        counts[case][verdict] += 1
    for case, count in counts.items():
        told = ", ".join(f"{count[verdict]} {verdict}" for verdict in ("done", "nothing", "wrong"))
        print(f"{app.name}, {case}: {told}")
    times = [seconds for case, verdict, seconds in results if (case, verdict) == ("old", "done")]
    print(f"{app.name}: a job done on the old side takes {statistics.median(times or [0]):.2f} s")


def measure_miniwob():
    recordings, solved = {}, set()
    with miniwob.serve() as wob:
        with chromium() as browser:
            for name, solve in miniwob.TASKS.items():
                with page_at(browser, "about:blank") as page:
                    recordings[name] = record_at(page, wob.url_of(name), solve)
                    wob.take_reward(3)
        with Peer() as peer:
            for name, recording in recordings.items():
                peer.replay(recording)
                if wob.take_reward(1) == 1:
                    solved.add(name)
    held_out = f"{len(solved & miniwob.HELD_OUT)} of {len(miniwob.HELD_OUT)} held out"
    print(f"miniwob: {len(solved)} of {len(recordings)} solved ({held_out})")


if __name__ == "__main__":
    for chosen in sys.argv[1:] or [*APPS, "miniwob"]:
        measure_miniwob() if chosen == "miniwob" else measure(APPS[chosen])
