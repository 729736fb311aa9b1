"""What llama.cpp's server sent when granite-4.0-350m was asked for a page's price as data."""

import json

import pytest

from catcron.web import pages
from tests.benchmarks import small_jobs
from tests.support import recordings
from tests.support.model import Plain
from tests.support.services import SERVERS


@pytest.mark.parametrize("api", SERVERS)
def test_a_recorded_run_is_read_counted_and_answered(bench, serve, site, monkeypatch, api):
    replies = json.loads(recordings.file_of(api).read_text("utf-8"))
    server = serve(SERVERS[api], max_tokens=300)
    server.script(*(Plain(200, it, {"Content-Type": "text/event-stream"}) for it in replies))
    bench.set(allow_private_hosts=["127.0.0.1"])
    site.pages |= small_jobs.PAGES
    # The model names the port that the site had then.
    fetch = pages.fetch
    monkeypatch.setattr(
        pages, "fetch", lambda url, *more: fetch(site.url(f"/{url.rpartition('/')[2]}"), *more)
    )

    run = bench.run(**small_jobs.number("price"))

    assert (run.status, run.data, run.notes) == ("success", {"price": 29.9}, [])
    assert (len(server.requests), site.visits[0].path) == (len(replies), "/lamp")
    assert run.usage.total > 2000
