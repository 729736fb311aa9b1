"""Tasks on a real model, served by llama.cpp. `tests.support.llama` says how to opt in."""

import os
from contextlib import closing

import pytest

from catcron.protocol.model_apis import APIS
from tests.benchmarks import small_jobs
from tests.benchmarks.local_model import run_to_its_end
from tests.support import llama
from tests.support.browsers import PlainChromium
from tests.support.recordings import Recorder

pytestmark = pytest.mark.skipif(bool(llama.MISSING), reason=str(llama.MISSING))


@pytest.fixture(scope="module")
def server():
    with llama.serving() as url:
        yield url


@pytest.mark.parametrize("api", APIS)
def test_a_task_with_a_tool_and_a_schema_runs_through_each_api(host, site, server, api):
    recorder = Recorder(server)
    site.pages |= small_jobs.PAGES | {f"/v1{APIS[api].path}": recorder}
    llama.make_default(host, site.url(""), api)
    assert "problem" not in host.call("model.test")
    recorder.replies.clear()
    prompt = f"Get the price at {site.url('/lamp')}"
    task = host.create(mode="internal", prompt=prompt, **small_jobs.number("price"))
    run = run_to_its_end(host, task)
    assert (run["status"], run.get("data")) == ("success", {"price": 29.9}), run.get("error")
    assert run["usage"]["outputTokens"] > 0
    if os.environ.get("CATCRON_TEST_RECORD"):
        recorder.save(api)


def test_a_check_in_is_done_once_and_then_repeated_as_steps(home, site, server):
    site.pages |= small_jobs.PAGES
    with closing(PlainChromium(home)):
        host = home.host()
        llama.make_default(host, server)
        prompt = f"Open {site.url('/daily')} and check in."
        run = run_to_its_end(host, host.create(mode="internal", prompt=prompt, **small_jobs.ACTS))
        assert run["status"] == "success", run.get("error")
        task = host.create(
            "steps", mode="notice", steps=host.call("run.toSteps", id=run["id"])["steps"]
        )
        other, button = (
            small_jobs.button(*it) for it in [("/x", "Leave"), ("/checkin", "Check in")]
        )
        moved = small_jobs.page("Daily reward", f"{other}<p>New!<footer>{button}</footer>")
        for page in (site.pages["/daily"], moved):
            site.pages["/daily"] = page
            site.visits.clear()
            again = run_to_its_end(host, task)
            assert (again["status"], "usage" in again) == ("success", False)
            assert [it.path for it in site.visits if it.method == "POST"] == ["/checkin"]
