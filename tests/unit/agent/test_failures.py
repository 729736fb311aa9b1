"""A run whose model came to an end, and which failed all the same."""

import json

import pytest

from tests.support.model import call, miscall, say, search
from tests.support.site import Reply

GIVES_UP = say("The price is not available.")
SIGN_IN = "<title>Sign in</title><form><input name=user><input type=password></form>"
AS_TEXT = '{"name": "opfs_write", "arguments": {"path": "a", "content": "x"}}'


@pytest.fixture(autouse=True)
def _loopback_may_be_fetched(bench):
    bench.set(allow_private_hosts=["127.0.0.1"])


def test_a_model_may_report_a_failure_even_with_a_schema_and_no_calls_left(bench, model):
    model.script(call("opfs_list"), call("report_failure", reason="The shop is closed."))
    run = bench.run(maxIterations=1, outputSchema={"type": "object"})
    assert (run.status, run.error, run.result) == ("error", "The shop is closed.", None)
    assert not bench.outcome.excused


def test_a_failure_with_no_reason_is_still_a_failure(bench, model):
    model.script(call("report_failure"))
    assert "gave no reason" in bench.run().error


def test_a_model_cannot_report_a_failure_before_it_has_seen_its_results(bench, model):
    model.script(call("opfs_list") + call("report_failure", reason="?"), say("No files."))
    assert bench.run().result == "No files."


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (Reply("gone", 404), "HTTP 404"),
        (SIGN_IN, "asks to sign in"),
        (Reply("", 302, {"Location": "/login"}), "asks to sign in"),
        ("<title>Just a moment...</title>Checking your browser", "check for robots"),
        ("<div id=app></div><script src=app.js></script>", "no text without JavaScript"),
    ],
)
def test_a_run_that_reached_nothing_fails_and_quotes_its_answer(bench, model, site, page, cause):
    site.pages |= {"/price": page, "/login": "<p>Enter your email to go on</p>"}
    model.script(call("web_fetch", url=site.url("/price")) + call("opfs_list"), GIVES_UP)

    run = bench.run()

    assert (run.status, run.result, bench.outcome.excused) == ("error", None, False)
    assert cause in run.error
    assert "“The price is not available.”" in run.error


def test_one_call_that_worked_is_enough_and_a_sign_in_box_is_no_wall(bench, model, site):
    site.pages["/"] = f"<h1>Kettles</h1><p>{'Blue, $20. ' * 20}<form><input type=password></form>"
    gone = call("web_fetch", url=site.url("/gone"))
    model.script(gone, call("web_fetch", url=site.url("/")), gone, say("$20"))
    assert bench.run().result == "$20"


def test_no_news_from_a_page_that_was_not_read_is_a_failure(bench, model):
    model.script(miscall("web_fetch", '{"url'), call("nothing_to_report"))
    run = bench.run(notifyOn="news")
    assert (run.status, run.quiet) == ("error", False)


def test_reaching_nothing_while_offline_brings_no_pause_nearer(bench, model, site):
    site.close()
    model.script(call("web_fetch", url=site.url()), GIVES_UP)
    assert "cannot reach" in bench.run().error
    assert bench.outcome.excused


@pytest.mark.parametrize(
    ("engines", "status"), [([], "success"), ([["duckduckgo", "CAPTCHA"]], "error")]
)
def test_an_empty_search_fails_only_if_its_engines_did(bench, model, site, engines, status):
    found = json.dumps({"results": [], "unresponsive_engines": engines})
    site.pages["/search"] = Reply(found, headers={"Content-Type": "application/json"})
    bench.set(search={"service": "searxng", "url": site.url()})
    model.script(call("web_search", query="news"), say("No news."))

    run = bench.run(skills=["web-search"])

    assert run.status == status
    assert ("duckduckgo: CAPTCHA" in (run.error or "")) == bool(engines)


def test_the_server_s_own_searches_count_as_calls(bench, model, site):
    blocked = search("news")
    blocked.blocks[1]["content"] = {"type": "error", "error_code": "too_many_requests"}
    model.script(blocked + say("No news."), search("news") + call("web_fetch", url=site.url("/x")))

    assert "too_many_requests" in bench.run(skills=["web-search"]).error
    assert bench.run(skills=["web-search"]).status == "success"


@pytest.mark.parametrize(
    "written",
    [
        AS_TEXT,
        f"I will save it.\n<tool_call>\n{AS_TEXT}\n</tool_call>",
        '```json\n[{"parameters": {"path": "a"}, "name": "opfs_write"}]\n```',
        "<function=opfs_write><parameter=path>a</parameter></function>",
        '[TOOL_CALLS]opfs_write[ARGS]{"path": "a"}',
        'opfs_write(path="a", content="x")',
    ],
)
def test_a_call_written_as_text_is_told_once_and_is_then_an_error(bench, model, written):
    model.script(say(written), say(written))

    run = bench.run()

    assert (run.status, len(model.requests)) == ("error", 2)
    assert "opfs_write as text" in run.error
    assert "opfs_write as text" in json.dumps(model.requests[1]["messages"][-1])


def test_a_model_that_was_told_must_make_the_call_and_not_just_claim_it(bench, model):
    real = call("opfs_write", path="a", content="x")
    model.script(say(AS_TEXT), say("Saved."), say(AS_TEXT), real, say("Saved."))
    assert [bench.run().status for _ in range(2)] == ["error", "success"]


@pytest.mark.parametrize(
    "answer", ['{"name": "Ann", "arguments": 3}', "I used opfs_write(…) and web_fetch.", "f(x=1)"]
)
def test_an_answer_that_only_resembles_a_call_stands(bench, model, answer):
    model.script(say(answer))
    assert bench.run().result == answer
