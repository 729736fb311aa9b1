"""Jobs that go through the real recorder, are replayed hidden, and are judged by what they wrote.

CATCRON_APPS names the apps and CATCRON_JOBS the jobs. CATCRON_TIMES is the number of replays in
each of CATCRON_PLAYERS, and CATCRON_MISSES=1 lists each miss. The player `mend` is Chromium with
the real model of `tests.support.llama`.
"""

import os
import statistics
import tempfile
from collections import Counter, defaultdict
from contextlib import ExitStack, closing, contextmanager
from functools import partial

from tests.benchmarks.jobs import APPS, Hand, miniwob, peer
from tests.benchmarks.jobs.common import VIEWPORT
from tests.support import llama
from tests.support.browsers import Chromium, Firefox, PlainChromium
from tests.support.host import Home, until
from tests.support.keyring_daemon import KeyringDaemon
from tests.support.user import recorded, start_recorder

# As long as the peer waits for each of its steps.
STEP_SECONDS = 5
IS_UNDER_BAR = """(it) => {
  it.scrollIntoView({block: "nearest"});
  const {x, y, width, height} = it.getBoundingClientRect();
  return document.elementFromPoint(x + width / 2, y + height / 2)?.localName === "catcron-recorder";
}"""


def wanted(variable, names):
    return [name for name in names if name in os.environ.get(variable, name).split()]


@contextmanager
def machine(kind):
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        closing(Home(folder)) as home,
        closing(KeyringDaemon(home)),
        closing(kind(home)) as browser,
    ):
        yield browser, home.host()


class Console:
    """A page of the extension, from which the recorder is started."""

    def __init__(self, browser):
        self.in_extension = browser.open(browser.extension_url("manifest.json")).evaluate


def record(browser, console, url, do):
    with closing(browser.context.new_page()) as page:
        page.set_viewport_size(VIEWPORT)
        page.goto(url)
        start_recorder(console, page.url, is_awaited=True)
        bar, passwords = page.locator("catcron-recorder"), []

        def before(_, target):
            if target.get_attribute("type") == "password":
                passwords.append(hand.value)
            bar.get_by_role("button", name="Done").wait_for()
            if target.evaluate(IS_UNDER_BAR):
                bar.get_by_role("button", name="Move this bar").click()

        do(hand := Hand(page, before))
        bar.get_by_role("button", name="Done").click()
        draft = recorded(console)
    check = [{"do": "expect", "text": draft["check"]}] if "check" in draft else []
    steps = [{"timeoutSeconds": STEP_SECONDS} | step for step in draft["steps"][1:] + check]
    # The user types these into the form.
    secrets = [each | {"value": it} for each, it in zip(draft["secrets"], passwords, strict=True)]
    return {"steps": draft["steps"][:1] + steps, "browserHosts": draft["browserHosts"]}, secrets


def replay(host, options, secrets):
    """As a new task, which has learned nothing from an earlier run."""
    for secret in secrets:
        host.call("secret.set", **secret)
    task = host.call("task.create", name="job", mode="notice", crontab="@manual", **options)
    host.call("task.runNow", id=task["id"])
    run = until(lambda: "endtime" in (it := host.runs(task)[0]) and it, seconds=200, pause=0.1)
    host.call("task.remove", id=task["id"])
    return run


class Tally:
    def __init__(self):
        self.counts, self.seconds, self.misses = defaultdict(Counter), defaultdict(list), []

    def play(self, case, site, job, work, variant=None):
        site.reset()
        if variant:
            site.vary(job, variant)
        error, seconds = work()
        verdict = site.judge(job)
        self.counts[case][verdict] += 1
        self.counts[case]["false successes"] += error is None and verdict != "done"
        self.seconds[case, job] += [seconds] * (verdict == "done")
        may_stop = variant in ("renamed", "removed") and verdict == "nothing" and error
        if "peer" not in case and not may_stop and (verdict != "done" or error):
            self.misses.append(f"{case} {variant or ''} {job.name}: {verdict}; {error}")

    def lines(self):
        for case, count in self.counts.items():
            names = ("done", "nothing", "wrong", "false successes")
            yield f"  {case}: " + ", ".join(f"{count[name]} {name}" for name in names)


def _ours(host, draft, **more):
    run = replay(host, draft[0] | more, draft[1])
    if os.environ.get("CATCRON_MISSES") and "notes" in run:
        print("   ", *run["notes"], flush=True)
    return run.get("error"), (run["endtime"] - run["starttime"]) / 1000


def _theirs(player, recording):
    _, seconds = player.replay(recording)
    return player.error, seconds


def _play_all(tally, name, site, side, works, times=1, has_variants=True):
    for job, work in works.items():
        for _ in range(times if side == "old" else 1):
            tally.play(f"{name}, {side}", site, job, work)
        for variant in job.variants if side == "old" and has_variants else ():
            tally.play(f"{name}, rows {variant}", site, job, work, variant)


def _measure_app(app, jobs, tally):
    times, players = int(os.environ.get("CATCRON_TIMES", 10)), ["chromium", "firefox", "peer"]
    players += [] if llama.MISSING else ["mend"]
    players, drafts, recordings = wanted("CATCRON_PLAYERS", players), {}, {}
    for side in ("old", "new"):
        with app.serve(side) as site:
            if side == "old":
                with machine(Chromium) as (browser, _):
                    console = Console(browser)
                    for job in jobs:
                        site.reset()
                        drafts[job] = record(browser, console, site.url + job.path, job.do)
                recordings = peer.recordings_of(app, site) if "peer" in players else {}
            for name in players:
                with ExitStack() as stack:
                    if name == "peer":
                        player = stack.enter_context(peer.Peer())
                        works = {job: partial(_theirs, player, recordings[job]) for job in jobs}
                        _play_all(tally, name, site, side, works)
                    elif name == "mend":
                        _, host = stack.enter_context(machine(PlainChromium))
                        llama.make_default(host, stack.enter_context(llama.serving()))
                        works = {job: partial(_ours, host, drafts[job], mend=True) for job in jobs}
                        _play_all(tally, name, site, side, works, times=0)
                    elif name == "chromium" or side == "old":
                        kind = PlainChromium if name == "chromium" else Firefox
                        _, host = stack.enter_context(machine(kind))
                        works = {job: partial(_ours, host, drafts[job]) for job in jobs}
                        _play_all(tally, name, site, side, works, times, name == "chromium")
    return drafts


def measure():
    for name in wanted("CATCRON_APPS", APPS):
        app, tally = APPS[name], Tally()
        jobs = [job for job in app.jobs if wanted("CATCRON_JOBS", [job.name])]
        drafts = _measure_app(app, jobs, tally) if jobs else {}
        yield f"{name} {' to '.join(app.versions)}, {len(jobs)} jobs{', held out' * app.held_out}"
        yield from (f"    {miss}" for miss in tally.misses if os.environ.get("CATCRON_MISSES"))
        yield from tally.lines()
        for job, (draft, _) in drafts.items():
            ours, theirs = (tally.seconds[f"{it}, old", job] for it in ("chromium", "peer"))
            if ours and theirs:
                count = sum(step["do"] not in ("open", "expect") for step in draft["steps"])
                median = statistics.median(ours)
                yield f"  {count} actions: {median:.2f} s, and the peer {theirs[0]:.2f} s"


def measure_miniwob():
    names = wanted("CATCRON_JOBS", miniwob.TASKS)
    with miniwob.serve() as wob:
        with machine(Chromium) as (browser, _):
            console = Console(browser)
            drafts = {
                it: record(browser, console, wob.url_of(it), miniwob.TASKS[it]) for it in names
            }
        for kind, label in ((PlainChromium, "chromium"), (Firefox, "firefox")):
            missed = []
            with machine(kind) as (_, host):
                for name, (draft, secrets) in drafts.items():
                    wob.take_reward(0)
                    # The reward is the check. What the page shows afterwards is its next episode.
                    steps = [step for step in draft["steps"] if step["do"] != "expect"]
                    run = replay(host, {"steps": steps}, secrets)
                    if (reward := wob.take_reward(1)) != 1:
                        missed.append(name)
                        yield f"  {name}: reward {reward}; {run.get('error')}"
            held_out = miniwob.HELD_OUT.intersection(names)
            yield (
                f"{label}: {len(names) - len(missed)} of {len(names)}, "
                f"and {len(held_out - {*missed})} of the {len(held_out)} held out"
            )
