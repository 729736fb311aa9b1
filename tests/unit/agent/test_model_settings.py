"""Cost, search for any model, small windows and proxies."""

import contextlib
import json
import re
import socket
import threading

import pytest
from msgspec import UNSET

from catcron.models.prices import price_of
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.scripts import Download
from catcron.protocol.models import Model
from catcron.protocol.tasks import Usage
from catcron.web.download import download
from tests.support.model import call, say, search
from tests.support.site import Reply

MILLION_EACH = Usage(10**6, 10**6, 10**6, 10**6)
FOUND = json.dumps({"results": [{"url": "https://a.example/", "title": "A", "content": "news"}]})


def local(bench, model, **more):
    bench.set(models={"mine": {"name": "qwen", "base_url": model.url} | more}, default_model="mine")


@pytest.mark.parametrize(
    ("model", "dollars"),
    [
        (Model("claude-haiku-4-5"), 1 + 5 + 1.25 + 0.1 + 0.02),
        (Model("claude-haiku-4-5", price_input=2), 2 + 5 + 2.5 + 0.2 + 0.02),
        (Model("claude-next", price_input=4, price_output=8), 4 + 8 + 5 + 0.4 + 0.02),
        (Model("gpt-4o", api="openai"), 2.5 + 10 + 2.5 + 1.25 + 0.02),
        (Model("any", "box:1", price_input=1, price_output=2), 5),
        (Model("any", "box:1", price_input=0, price_output=0), 0),
        (Model("claude-next"), None),
        (Model("claude-next", price_input=4), None),
        (Model("gpt-4o", "box:1", api="openai"), None),
    ],
)
def test_a_price_comes_from_the_list_for_that_server_or_from_the_settings(model, dollars):
    price = price_of(model)
    assert (price and price.of(MILLION_EACH, searches=2)) == pytest.approx(dollars)


def test_a_run_s_cost_counts_cached_tokens_and_searches_and_meets_the_daily_limit(bench, model):
    bench.set(daily_cost_limit=0.02)
    usage = {"input_tokens": 1000, "output_tokens": 200, "cache_read_input_tokens": 10_000}
    model.script(*[(search("q") + say("found")).but(usage=usage)] * 2)
    task = bench.create(modelId="claude-haiku-4-5", skills=["web-search"])

    runs = [bench.run(task) for _ in range(3)]

    assert [run.usage.cost for run in runs[:2]] == [0.013, 0.013]
    assert (runs[2].status, "daily_cost_limit" in runs[2].error) == ("skipped", True)


def test_an_unknown_price_is_never_zero_and_hides_no_known_cost(bench, model):
    bench.set(daily_cost_limit=4)
    local(bench, model, price_input=1000, price_output=0)
    model.script(say("ok").but(usage={"input_tokens": 1000}))
    bench.run()
    local(bench, model)

    run = bench.run()

    (day,) = bench.store.usage.since(bench.clock.today(), None)
    assert (run.usage.cost, day.usage.cost, day.known_cost) == (UNSET, UNSET, 1)
    assert "price is unknown" in run.notes[0]


def test_a_server_with_no_search_is_not_sent_the_tool_and_the_run_says_how_to_get_one(bench, model):
    local(bench, model)

    assert "catcron search use" in bench.run(skills=["web-search"]).error
    assert model.requests == []
    assert "catcron search use" in bench.run(skills="auto").notes[0]
    assert "web_search" not in json.dumps(model.requests[0]["tools"])


@pytest.mark.parametrize(("service", "cost"), [("searxng", 0), ("tavily", 0.008)])
def test_any_model_searches_through_the_service_in_the_settings(
    bench, model, site, monkeypatch, service, cost
):
    monkeypatch.setenv("SEARCH_KEY", "tvly-0123456789")
    local(bench, model, price_input=0, price_output=0)
    bench.set(search={"service": service, "url": site.url(), "key_env": "SEARCH_KEY"})
    site.pages["/search"] = Reply(FOUND)
    model.script(call("web_search", query="猫"))

    run = bench.run(skills=["web-search"])

    assert "A\nhttps://a.example/\nnews" in model.tool_results()[0]["content"]
    assert run.usage.cost == cost
    (visit,) = site.visits
    assert ("tvly" in visit.headers.get("authorization", "")) == (service == "tavily")


def test_a_search_that_fails_is_noted_without_its_key(bench, model, site, monkeypatch):
    monkeypatch.setenv("SEARCH_KEY", "tvly-0123456789")
    bench.set(search={"service": "tavily", "url": site.url(), "key_env": "SEARCH_KEY"})
    site.pages["/search"] = Reply("bad key tvly-0123456789", 401)
    model.script(call("web_search", query="q"))

    (note,) = bench.run(skills=["web-search"]).notes

    assert "HTTP 401" in note
    assert "tvly" not in note + json.dumps(model.requests)


def test_history_and_results_are_cut_to_a_small_window_and_the_run_notes_it(bench, model, site):
    bench.set(allow_private_hosts=["127.0.0.1"])
    local(bench, model, context_tokens=4096)
    site.pages["/"] = "<p>長い頁です。" * 5000
    task = bench.create(prompt="Read it.")
    for number in range(8):
        model.script(call("web_fetch", url=site.url()), say(f"Report {number}. " * 60))
        run = bench.run(task)

    sent = json.dumps(model.requests[-1], ensure_ascii=False)
    for request in model.requests:
        size = len(json.dumps(request, ensure_ascii=False, separators=",:").encode())
        assert size / 3.3 + request["max_tokens"] <= 4096
    assert ("Report 6." in json.dumps(model.requests[-2]), "Report 0." in sent) == (True, False)
    assert "長い頁" not in re.sub(r"<untrusted [^>]*>.*?</untrusted>", "", sent)
    assert sorted(note.split()[0] for note in run.notes) == ["Long", "The"]
    assert len(bench.transcript(run)[2]["content"][0]["content"]) > 30_000


def test_a_prompt_that_cannot_fit_is_refused_and_not_cut(bench, model):
    local(bench, model, context_tokens=4096)
    assert "context_tokens" in bench.run(prompt="word " * 3000).error
    assert model.requests == []


@contextlib.contextmanager
def socks_proxy():
    """Takes one connection, answers it itself, and gives the host that it was asked for."""
    asked = []

    def serve():
        with contextlib.suppress(OSError), listener.accept()[0] as client:
            client.recv(99)
            client.sendall(b"\5\0")
            asked.append(client.recv(999)[5:-2].decode())
            client.sendall(b"\5\0\0\1" + bytes(6))
            client.recv(9999)
            client.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 7\r\n\r\nproxied")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield listener.getsockname()[1], asked


@pytest.fixture
def _no_proxies(monkeypatch):
    for name in ("http", "https", "all", "no"):
        monkeypatch.delenv(f"{name}_proxy", raising=False)
        monkeypatch.delenv(f"{name.upper()}_PROXY", raising=False)


@pytest.mark.usefixtures("_no_proxies")
@pytest.mark.parametrize("scheme", ["socks5", "socks"])
def test_a_socks_proxy_is_used_except_for_the_hosts_in_no_proxy(monkeypatch, site, scheme):
    near, far = site.url(), site.url(host="localhost")
    with socks_proxy() as (port, asked):
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{port}/")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        assert download(Download([near, far]), None) == {near: site.pages["/"], far: "proxied"}
    assert asked == ["localhost"]


@pytest.mark.usefixtures("_no_proxies")
def test_a_model_at_an_https_address_is_reached_through_socks(bench, model, monkeypatch):
    local(bench, model, base_url=f"https://localhost:{model.port}")
    with socks_proxy() as (port, asked):
        monkeypatch.setenv("ALL_PROXY", f"socks://127.0.0.1:{port}")
        assert "cannot reach" in bench.run(timeoutSeconds=1).error
    assert asked == ["localhost"]


@pytest.mark.usefixtures("_no_proxies")
def test_a_proxy_that_cannot_be_used_is_named_and_not_quoted(monkeypatch, site):
    monkeypatch.setenv("ALL_PROXY", f"socks4://me:secret@127.0.0.1:{site.port}")
    with pytest.raises(CatcronError, match="ALL_PROXY") as refusal:
        download(Download([site.url()]), None)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("service", "date"), [("searxng", "publishedDate"), ("tavily", "published_date")]
)
def test_a_search_takes_a_period_and_tells_dates(bench, model, site, monkeypatch, service, date):
    monkeypatch.setenv("SEARCH_KEY", "tvly-0123456789")
    bench.set(search={"service": service, "url": site.url(), "key_env": "SEARCH_KEY"})
    hit = {"url": "https://a.example/", date: "2026-12-30"}
    site.pages["/search"] = Reply(json.dumps({"results": [hit]}))
    model.script(call("web_search", query="q", period="day"))

    bench.run(skills=["web-search"])

    assert "Published: 2026-12-30" in model.tool_results()[0]["content"]
    (visit,) = site.visits
    assert "time_range=day" in visit.path or json.loads(visit.body)["time_range"] == "day"
