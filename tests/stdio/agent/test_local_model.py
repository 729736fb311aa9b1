"""Tasks on a real model, served by llama.cpp. `tests.support.llama` says how to opt in."""

import os

import pytest

from catcron.protocol.model_apis import APIS
from tests.benchmarks import small_jobs
from tests.benchmarks.local_model import run_to_its_end
from tests.support import llama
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
