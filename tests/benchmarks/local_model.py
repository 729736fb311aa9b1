"""Small jobs on a real model: how many are done rightly, and how many are false successes."""

import os
from contextlib import closing

from tests.benchmarks import small_jobs
from tests.benchmarks.tools import fresh_home
from tests.support import llama
from tests.support.browsers import PlainChromium
from tests.support.host import until
from tests.support.site import Site

RUN_SECONDS = 300


def run_to_its_end(host, task):
    host.call("task.runNow", id=task["id"])
    return until(lambda: "endtime" in (run := host.runs(task)[0]) and run, RUN_SECONDS + 30, 0.3)


def attempt(host, site, job):
    """The verdict, and the run."""
    site.visits.clear()
    prompt = job.prompt.format(site=site.url(""))
    task = host.create(
        job.name, mode="internal", prompt=prompt, timeoutSeconds=RUN_SECONDS, **job.options
    )
    run = run_to_its_end(host, task)
    names = [
        entry["name"]
        for entry in host.call("opfs.list", taskId=task["id"])
        if entry["type"] == "file"
    ]
    files = {
        name: host.call("opfs.read", taskId=task["id"], path=name)["content"] for name in names
    }
    posted = {visit.path: visit.body for visit in site.visits if visit.method == "POST"}
    seen = small_jobs.Evidence(posted, files)
    if job.is_right(run, seen):
        return "right", run
    is_false = run["status"] == "success" and not job.is_harmless(run, seen)
    return "FALSE SUCCESS" if is_false else "not done", run


def transcript(host, run):
    for message in host.call("run.get", id=run["id"])["messages"][1:]:
        for part in message["parts"]:
            said = part.get("text") or part.get("arguments") or part.get("parts")
            yield f"      {message['role']}: {part.get('name', '')} {said}"[:330]


def measure_on(jobs):
    """With CATCRON_TEST_TRANSCRIPTS set, it also tells what the model did."""
    if llama.MISSING:
        yield f"skipped: {llama.MISSING}"
        return
    with llama.serving() as url, fresh_home() as home, closing(Site()) as site:
        site.pages |= small_jobs.PAGES
        with closing(PlainChromium(home)):
            host, verdicts = home.host(), []
            llama.make_default(host, url, os.environ.get("CATCRON_TEST_API", "openai"))
            for job in jobs:
                verdict, run = attempt(host, site, job)
                verdicts.append(verdict)
                tokens = sum(count for name, count in run["usage"].items() if name != "cost")
                said = (run.get("error") or run.get("result", "(quiet)")).replace("\n", " ")
                yield f"{job.name}: {verdict}, {tokens:,} tokens: {said[:140]}"
                if os.environ.get("CATCRON_TEST_TRANSCRIPTS"):
                    yield from transcript(host, run)
    right, false = verdicts.count("right"), verdicts.count("FALSE SUCCESS")
    yield f"{right} of {len(verdicts)} done rightly; {false} false successes"


def measure_tuning():
    return measure_on(small_jobs.TUNING)


def measure_held_out():
    return measure_on(small_jobs.HELD_OUT)
