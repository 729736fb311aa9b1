"""The same runs through each API, and what is particular to chat completions."""

import json

import pytest

from tests.support.model import KEY, Plain, call, miscall, refuse, say, think
from tests.support.model_chat import ScriptedChat, chunk, stream
from tests.support.model_responses import ScriptedResponses


@pytest.fixture
def chat(serve):
    return serve(ScriptedChat)


@pytest.fixture
def responses(serve):
    return serve(ScriptedResponses)


@pytest.fixture(params=["model", "chat", "responses"])
def server(request):
    """The default model's, on each API in turn."""
    return request.getfixturevalue(request.param)


def write(path):
    return call("opfs_write", path=path, content="x")


def written(bench):
    return sorted(file.name for file in bench.files.glob("*"))


def fragment(arguments=None, name=None, **fields):
    return chunk(tool_calls=[{"function": {"name": name, "arguments": arguments}, **fields}])


A, B = (json.dumps({"path": path, "content": "x"}) for path in "ab")
W = "opfs_write"


def test_tools_are_called_and_the_next_run_resumes(bench, server):
    server.script(think("plan") + say("On it.") + write("a") + write("b"), say("Both 済み."))

    run = bench.run()

    assert (run.status, run.result, run.usage.output_tokens) == ("success", "Both 済み.", 40)
    assert run.usage.input_tokens == sum(
        len(json.dumps(r, separators=",:", ensure_ascii=False).encode()) // 4
        for r in server.requests
    )
    assert written(bench) == ["a", "b"]
    assert server.headers[0]["authorization"] == f"Bearer {KEY}"
    kinds = [block["type"] for block in bench.transcript(run)[1]["content"]]
    assert kinds == ["thinking", "text", "tool_use", "tool_use"]
    assert bench.run().status == "success"
    assert "Saved b" in json.dumps(server.requests[-1])


@pytest.mark.parametrize(
    "text", ['{"path":"notes"', '{"path":"notes/', '["notes"]', '{"path":"notes"}}']
)
def test_no_call_is_made_from_arguments_that_are_not_a_whole_object(bench, server, text):
    server.script(write("notes/a"), miscall("opfs_delete", text))

    bench.run()

    assert written(bench) == ["notes"]
    assert "not a whole JSON object" in server.tool_results()[0]["content"]
    assert bench.run().status == "success"


@pytest.mark.parametrize("fault", ["end", "drop", "overload"])
def test_a_broken_stream_is_tried_again_and_still_costs(bench, server, fault):
    server.script(write("half").but(fault=fault), say("done").but(usage={"input_tokens": 1}))

    run = bench.run()

    assert (run.result, written(bench)) == ("done", [])
    assert run.usage.input_tokens > 100


@pytest.mark.parametrize(
    ("stop", "cause"), [("max_tokens", "max_tokens"), ("refusal", "refused"), ("new", "new")]
)
def test_a_bad_ending_runs_no_tool(bench, server, stop, cause):
    server.script(write("a").but(stop_reason=stop))
    assert cause in bench.run().error
    assert written(bench) == []


@pytest.mark.parametrize(
    "refusal",
    [
        refuse(402, "Insufficient Balance"),
        refuse(400, "You have reached your specified API usage limits"),
        refuse(400, "Your credit balance is too low"),
        refuse(429, "no more this month", {"x-should-retry": "false"}),
        Plain(429, '{"error": {"message": "Exceeded", "code": "insufficient_quota"}}'),
    ],
)
def test_a_billing_refusal_is_named_not_retried_and_no_cause_for_a_pause(bench, server, refusal):
    server.script(say("earlier"), refusal)
    bench.run()

    assert "billing" in bench.run().error
    assert (len(server.requests), bench.outcome.excused) == (2, True)


def test_each_refusal_and_the_next_try_are_stored_before_the_wait(bench, server):
    server.script(*[refuse(529, "Overloaded")] * 3)
    task, seen = bench.create(), []
    bench.on_sleep = lambda: seen.append(len(bench.store.runs.newest(task.id, 1)[0].notes))

    run = bench.run(task)

    assert seen == [1, 2, 3]
    assert run.notes[2].endswith("HTTP 529: Overloaded. Next try in 2 s.")


def test_an_endless_stream_is_stopped(bench, server):
    server.script(say("x" * 200_000).but(fault="endless"))
    assert "over 16 MB" in bench.run().error
    assert len(server.requests) == 1


def test_a_wrong_key_is_not_quoted(bench, server):
    server.script(refuse(401, f"bad key {KEY}"))
    assert "bad key [key]" in bench.run().error


def test_a_budget_holds(bench, server):
    server.script(write("a").but(usage={"input_tokens": 5000}))
    assert "dailyTokenLimit" in bench.run(dailyTokenLimit=5000).error
    assert written(bench) == []


def test_a_task_changes_api_and_keeps_its_conversation(bench, model, chat, responses):
    for server, name in zip(
        [model, chat, responses, model, responses, chat], "abcdef", strict=True
    ):
        bench.use(server)
        server.script(think("hm") + write(name), say(f"wrote {name}"))
        assert bench.run().result == f"wrote {name}"

    for server, last in [(model, "c"), (responses, "d"), (chat, "e")]:
        assert all(it in json.dumps(server.requests[-1]) for it in ("wrote a", f"Saved {last}"))


@pytest.mark.parametrize(
    "fragments",
    [
        pytest.param(
            [fragment("", W, index=0, id="1"), fragment("", W, index=1, id="2")]
            + [
                fragment(text[part], index=at)
                for part in (slice(9), slice(9, None))
                for at, text in enumerate((A, B))
            ],
            id="interleaved",
        ),
        pytest.param([fragment(A, W), fragment(B, W)], id="no index and no id"),
        pytest.param(
            [fragment(A, W, index=0, id="1"), fragment(B, W, index=0, id="2")], id="one index"
        ),
        pytest.param(
            [fragment(A, W, index=0, id="1"), fragment(B, W, index=1, id="1")], id="one id"
        ),
        pytest.param(
            [fragment(A, W, index=0, id="1"), fragment(B, W, index=0, id="1")], id="one of both"
        ),
        pytest.param(
            [fragment(piece, W, index=0, id="1") for piece in (A[:9], A[9:], "")]
            + [fragment(B, W, index=1)],
            id="the name repeated",
        ),
        pytest.param(
            [
                fragment(A[:9], W, index=0, id="1"),
                fragment(A[9:], index=0, id="2"),
                fragment(B, W, index=1),
            ],
            id="a new id for each fragment",
        ),
        pytest.param(
            [fragment(json.loads(A), W, index=0), fragment(B, W, index=1)], id="an object"
        ),
    ],
)
def test_parallel_calls_are_told_apart_however_they_are_cut(bench, chat, fragments):
    chat.script(*[stream(*fragments, chunk("stop"))] * 2)

    assert bench.run().status == "success"

    assert written(bench) == ["a", "b"]
    assert [result["is_error"] for result in chat.tool_results()] == [False, False]


def test_reasoning_goes_back_as_it_came_and_is_no_part_of_the_answer(bench, chat):
    signed = {"google": {"thought_signature": "s"}}
    detail = {"type": "reasoning.text", "index": 0}
    chat.script(
        stream(
            chunk(reasoning="Let ", reasoning_details=[detail | {"text": "Let "}]),
            chunk(reasoning="me", reasoning_details=[detail | {"text": "me", "signature": "z"}]),
            fragment(A, W, id="1", extra_content=signed),
            chunk("tool_calls"),
        ),
        say("<think>\nso\n</think>\n\nSaved."),
    )

    assert bench.run().result == "Saved."

    sent = chat.requests[1]["messages"][-2]
    assert sent["reasoning"] == "Let me"
    assert sent["reasoning_details"] == [detail | {"text": "Let me", "signature": "z"}]
    assert sent["tool_calls"][0]["extra_content"] == signed


def test_tokens_that_the_server_does_not_count_are_estimated(bench, chat):
    chat.script(stream(chunk(content="x" * 300), chunk("stop")))

    run = bench.run()

    assert run.usage.output_tokens == 100
    assert run.usage.input_tokens > 300
    assert "estimates" in run.notes[0]


def test_cached_tokens_are_counted_once(bench, chat):
    chat.script(say("ok").but(usage={"input_tokens": 30, "cache_read_input_tokens": 700}))
    assert bench.run().usage.counts == (30, 20, 0, 700)
    assert bench.store.usage.total(bench.clock.today()) == 750


def test_options_that_a_server_names_as_wrong_are_changed(bench, chat):
    chat.script(
        refuse(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
        refuse(422, "extra field: stream_options"),
    )

    assert bench.run().status == "success"

    assert chat.requests[2]["max_completion_tokens"] == 16_000
    assert not {"max_tokens", "stream_options"} & chat.requests[2].keys()


@pytest.mark.parametrize(
    ("given", "path"),
    [
        ("/v1/", "/v1/chat/completions"),
        ("/v1/chat/completions", "/v1/chat/completions"),
        ("/api", "/api/v1/chat/completions"),
        ("/api/chat/completions", "/api/chat/completions"),
        ("/v1beta/openai/", "/v1beta/openai/chat/completions"),
        ("/paas/v4", "/paas/v4/chat/completions"),
    ],
)
def test_an_address_is_understood_with_or_without_its_path(bench, chat, given, path):
    chat.path = path
    bench.use(chat, base_url=f"127.0.0.1:{chat.port}{given}")
    assert bench.run().status == "success"


def test_a_server_with_no_key_gets_nothing_from_the_environment(bench, chat, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "stray")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Secret: stray")
    bench.use(chat, key_env=None)

    assert bench.run().status == "success"

    assert "authorization" not in chat.headers[0]
    assert "stray" not in json.dumps(chat.headers)
