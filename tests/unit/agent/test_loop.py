"""The tool loop, through the real SDK, against each way that a model's server behaves."""

import contextlib
import json

import pytest

from catcron.protocol.settings import DEFAULT_MODEL
from tests.support.model import KEY, Answer, Plain, ScriptedModel, call, refuse, say, search, think

DAY = 24 * 3_600_000


def write(path):
    return call("opfs_write", path=path, content="x")


def written(bench):
    return sorted(file.name for file in bench.files.glob("*"))


def test_the_model_is_told_the_date_the_zone_and_that_it_is_alone(bench, model):
    bench.run(name="Morning news", timezone="Asia/Tokyo")

    (request,) = model.requests
    assert request["model"] == DEFAULT_MODEL
    assert "Friday 2027-01-01 21:00 Asia/Tokyo (UTC+0900)" in request["system"][0]["text"]
    assert "Nobody is there to answer questions" in request["system"][0]["text"]
    assert request["messages"][0]["content"][0]["text"] == "Morning news"


def test_a_model_that_asks_without_end_is_stopped_at_max_iterations(bench, model):
    model.script(*(write(f"{n}a") + write(f"{n}b") + write(f"{n}c") for n in range(2)))
    task = bench.create(maxIterations=4)

    run = bench.run(task)

    assert written(bench) == ["0a", "0b", "0c", "1a"]
    assert (run.status, run.usage.output_tokens) == ("error", 40)
    assert "4 tool calls (maxIterations)" in run.error
    assert len(bench.transcript(run)) == 5
    assert bench.run(task).status == "success"
    assert len(model.requests) == 3


def test_a_run_that_uses_exactly_its_calls_may_still_answer(bench, model):
    model.script(write("a"), say("done"))
    assert bench.run(maxIterations=1).result == "done"


@pytest.mark.parametrize(
    "trouble",
    [
        refuse(529),
        refuse(429),
        write("half").but(fault="end"),
        write("half").but(fault="drop"),
        write("half").but(fault="overload"),
        Plain(200, "event: message_start\ndata: {oops\n\n", {"Content-Type": "text/event-stream"}),
    ],
    ids=["529", "429", "ends early", "dropped", "overloaded in mid-stream", "bad JSON"],
)
def test_a_passing_failure_is_retried_and_no_tool_runs_twice_or_half_asked(bench, model, trouble):
    model.script(write("a"), call("opfs_delete", path="a"), trouble, say("done"))

    run = bench.run()

    assert (run.status, run.result) == ("success", "done")
    assert model.requests[2] == model.requests[3]
    assert model.tool_results()[0]["content"] == "Deleted a."
    assert written(bench) == []


def test_retries_are_bounded_and_a_broken_reply_still_costs_its_tokens(bench, model):
    model.script(*[say("partial").but(fault="drop", usage={"input_tokens": 100})] * 20)

    run = bench.run()

    assert (run.status, len(model.requests), run.usage.input_tokens) == ("error", 9, 900)
    assert bench.sleeps == sorted(bench.sleeps)
    assert sum(bench.sleeps) < 125


def test_retry_after_is_obeyed_unless_it_outlasts_the_run(bench, model):
    model.script(*(refuse(429, headers={"Retry-After": wait}) for wait in (45, 3600)))

    run = bench.run()

    assert bench.sleeps == [45]
    assert "HTTP 429" in run.error
    assert "timeoutSeconds" in run.error


def test_a_run_waits_for_the_network_to_come_up(bench, model):
    model.close()
    with contextlib.ExitStack() as servers:
        bench.on_sleep = lambda: (
            len(bench.sleeps) == 3 and servers.callback(ScriptedModel(model.port).close)
        )
        assert bench.run().status == "success"
    assert len(bench.sleeps) == 3


def test_ten_failures_pause_a_task_but_being_offline_does_not(bench, model):
    failing, offline = bench.create("failing"), bench.create("offline", timeoutSeconds=3)
    model.script(*[refuse(401)] * 10)
    for _ in range(10):
        bench.run(failing)
    model.close()
    errors = [bench.run(offline).error for _ in range(11)]

    assert all("cannot reach" in error for error in errors)
    assert not bench.store.tasks.get(failing.id).task.enabled
    assert bench.store.tasks.get(offline.id).task.enabled


def test_a_wrong_key_is_neither_retried_nor_quoted(bench, model):
    model.script(refuse(401, f"invalid key {KEY}"))

    run = bench.run()

    assert len(model.requests) == 1
    assert "catcron key set" in run.error
    assert "invalid key [key]" in run.error


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (write("a").but(stop_reason="max_tokens"), "max_tokens"),
        (write("a").but(stop_reason="refusal"), "refused"),
        (write("a").but(stop_reason="model_context_window_exceeded"), "context window"),
        (write("a").but(stop_reason="schema_enforcement_failed"), "schema"),
        (write("a").but(stop_reason="end_turn"), "unexpectedly"),
        (say("hm").but(stop_reason="tool_use"), "unexpectedly"),
        (say("hm").but(stop_reason="brand_new"), "brand_new"),
        (Plain(200, "<html>Log in", {"Content-Type": "text/html"}), "not speak the Messages API"),
        (refuse(404, "no such model"), "no such model"),
        (refuse(400, "max_tokens: too large"), "too large"),
    ],
)
def test_a_bad_ending_is_named_runs_no_tool_and_leaves_the_task_usable(bench, model, reply, cause):
    model.script(reply)

    assert cause in bench.run().error
    assert (written(bench), len(model.requests)) == ([], 1)
    assert bench.run().status == "success"


@pytest.mark.parametrize(
    ("reply", "result"),
    [
        (say("cut").but(stop_reason="stop_sequence"), "cut"),
        (say("😀 \ud83d"), "😀 \ufffd"),
        (say(f"it is {KEY}"), "it is [key]"),
        (say("Looking.") + search("q") + say("It is ") + say("sunny."), "It is sunny."),
    ],
)
def test_an_odd_answer_succeeds_and_can_be_resumed(bench, model, reply, result):
    model.script(reply)

    run = bench.run()

    assert (run.status, run.result) == ("success", result)
    assert bench.run().status == "success"


def test_a_failing_tool_goes_back_to_the_model_as_an_error(bench, model):
    model.script(
        call("shell", command="ls")
        + call("opfs_write", path="a")
        + call("opfs_read", path="missing")
        + call("opfs_write", path="../out", content="x")
    )

    assert bench.run().status == "success"
    causes = ["no tool “shell”", "`content`", "does not exist", "leads out"]
    for result, cause in zip(model.tool_results(), causes, strict=True):
        assert result["is_error"]
        assert cause in result["content"]


def test_files_are_listed_and_a_long_one_is_read_in_parts(bench, model):
    model.script(
        call("opfs_write", path="notes/long.md", content="a" * 40_000 + "rest"),
        call("opfs_list")
        + call("opfs_list", path="notes")
        + call("opfs_read", path="notes/long.md")
        + call("opfs_read", path="notes/long.md", offset=40_000),
    )

    bench.run()

    top, notes, start, rest = (result["content"] for result in model.tool_results())
    assert (top, notes, rest) == ("notes/", "long.md (40004 bytes)", "rest")
    assert start.endswith("a\n4 more characters: call again with offset 40000.")


def test_each_request_of_a_run_extends_the_last_and_marks_it_for_the_cache(bench, model):
    cached = {"cache_read_input_tokens": 700, "cache_creation_input_tokens": 30}
    model.script(think("plan") + write("a"), write("b"), write("c"), say("ok").but(usage=cached))

    run = bench.run()

    before, after = model.requests[-2:]
    assert (before["system"], before["tools"]) == (after["system"], after["tools"])
    assert after["messages"][1]["content"][0]["signature"] == "signed:plan"
    assert after["messages"][-3] == before["messages"][-1]
    assert "cache_control" in after["messages"][-3]["content"][-1]
    assert "cache_control" in after["messages"][-1]["content"][-1]
    assert (run.usage.cache_read_input_tokens, run.usage.cache_creation_input_tokens) == (700, 30)
    assert "cache_control" not in json.dumps(bench.transcript(run))


def search_cap(request):
    return next((tool["max_uses"] for tool in request["tools"] if "max_uses" in tool), None)


def test_server_search_is_capped_over_the_whole_run(bench, model):
    bench.set(web_search_max_uses=3)
    model.script(search("a"), search("b") + write("f"), search("c") + search("d", finished=False))

    assert bench.run(skills=["web-search"]).status == "success"
    assert [search_cap(request) for request in model.requests] == [3, 3, 3, None]
    assert model.requests[1]["messages"][-1]["role"] == "assistant"


def test_search_is_offered_only_with_its_skill(bench, model):
    bench.run()
    bench.run(skills="auto")
    assert [search_cap(request) for request in model.requests] == [None, 5]


def test_a_model_that_pauses_without_end_is_stopped(bench, model):
    model.script(*[say("wait").but(stop_reason="pause_turn")] * 11)
    assert "paused over 10 times" in bench.run(skills=["web-search"]).error


def test_a_task_s_budget_stops_its_run_and_skips_the_rest_of_the_day(bench, model):
    model.script(*(write(name).but(usage={"input_tokens": 600}) for name in "ab"))
    task = bench.create(dailyTokenLimit=1000)

    stopped, skipped = bench.run(task), bench.run(task)

    assert (stopped.status, skipped.status, bench.outcome.excused) == ("error", "skipped", True)
    assert "dailyTokenLimit" in stopped.error
    assert skipped.error == stopped.error
    assert (written(bench), len(model.requests)) == (["a"], 2)
    bench.clock.time += DAY
    assert bench.run(task).status == "success"


def test_no_task_can_raise_the_host_s_budget(bench, model):
    bench.set(daily_token_limit=1000)
    model.script(say("paid for, so kept").but(usage={"input_tokens": 1000}))

    assert bench.run(name="first", dailyTokenLimit=10**9).result == "paid for, so kept"
    assert "daily_token_limit" in bench.run(name="second", dailyTokenLimit=10**9).error
    assert len(model.requests) == 1


def test_a_fault_in_catcron_is_not_retried_as_a_bad_reply(bench, model, monkeypatch):
    monkeypatch.setattr("catcron.models.messages_api._complete", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        bench.run()
    assert len(model.requests) == 1


def test_a_fault_in_a_tool_is_logged_with_its_traceback(bench, model, monkeypatch, caplog):
    monkeypatch.setattr("catcron.store.workspace.Workspace.entries", lambda *_: 1 / 0)
    model.script(call("opfs_list"))

    bench.run()

    assert model.tool_results()[0]["content"] == "ZeroDivisionError; see `catcron logs`"
    assert "Traceback" in caplog.text


@pytest.mark.parametrize("silence", [Answer([]), say(" \n"), think("hm")])
def test_an_ending_with_no_answer_gets_one_nudge_and_is_then_an_error(bench, model, silence):
    model.script(say("Let me look.") + write("a"), silence, say("Found it."), silence, silence)

    nudged, silent = bench.run(), bench.run()

    assert "without an answer" in model.requests[2]["messages"][-1]["content"][-1]["text"]
    assert (nudged.status, nudged.result) == ("success", "Found it.")
    assert (silent.status, silent.result, len(model.requests)) == ("error", None, 5)
    assert bench.run().status == "success"
