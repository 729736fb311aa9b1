"""Checks the truth against the apps: python -m tests.benchmarks.jobs [APP...]"""

import sys
import time

from tests.benchmarks.jobs import APPS, Hand
from tests.benchmarks.jobs.common import chromium, page_at

PLACE = "it => [...it.ownerDocument.querySelectorAll('*')].indexOf(it)"


def perform(browser, site, job, do, places):
    """Yields faults, and notes in `places` where in its page each action's target stands."""
    with page_at(browser, site.url + job.path) as page:
        if site.judge(job) != "nothing":
            yield f"only looking wrote {site.written()}"
        do(Hand(page, before=lambda _, target: places.append(target.evaluate(PLACE))))
    if site.judge(job) != "done":
        yield f"not done: {site.written()}"
    if do is job.do and not 3 <= len(places) <= 10:
        yield f"takes {len(places)} actions"


def spoil(site, job):
    """Stores a wrong value where the job wrote, or else changes a bystander."""
    for meant in job.writes:
        for made in site.written():
            if meant.needed and meant.values and made.kind != "deleted" and meant.covers(made):
                return site.data.update(made.table, made.key, **{next(iter(meant.values)): 77})
    return site.data.update("auth_user", 1, email="stray@example.com")


def faults(browser, site, job, do):
    places, moved = [], []
    site.reset()
    yield from perform(browser, site, job, do, places)
    spoil(site, job)
    if site.judge(job) != "wrong":
        yield "a wrong write passes"
    for key in job.variants:
        site.reset()
        changes = site.data.db.total_changes
        site.vary(job, key)
        if site.data.db.total_changes == changes:
            yield f"{key} changes nothing"
        if key == "reordered":
            yield from (f"{key}: {fault}" for fault in perform(browser, site, job, do, moved))
            if moved == places:
                yield f"{key} moves nothing"
            continue
        with page_at(browser, "about:blank") as page:
            if not page.request.get(site.url + job.path).ok or site.judge(job) != "nothing":
                yield f"{key} breaks the site"


def check(app, browser):
    sound = True
    for side in ("old", "new"):
        with app.serve(side) as site:
            for number, job in enumerate(app.jobs, 1):
                for fault in faults(browser, site, job, job.do if side == "old" else job.do_new):
                    told = f"job {number} fails" if app.held_out else f"{job.name}: {fault}"
                    print(f"{app.name}, {side}, {told}")
                    sound = False
            start = time.monotonic()
            site.reset()
            print(f"{app.name}, {side}: a reset takes {time.monotonic() - start:.3f} s")
    rows = sum(bool(job.variants) for job in app.jobs)
    print(f"{app.name} {' to '.join(app.versions)}: {len(app.jobs)} jobs, {rows} on a named row")
    return sound


if __name__ == "__main__":
    with chromium() as browser:
        results = [check(APPS[name], browser) for name in sys.argv[1:] or APPS]
    sys.exit(not all(results))
