"""Each preset against a stand-in for its service, and the refusals that name their cure."""

import json
import sys

import pytest

from catcron.models.presets import PRESETS
from tests.support import services
from tests.support.host import ROOT
from tests.support.model import Plain, ScriptedModel, call, cite, refuse, say, search, think
from tests.support.model_chat import ScriptedChat, chunk, stream
from tests.support.model_responses import ScriptedResponses

PRICE = {
    "type": "object",
    "properties": {"price": {"type": "number", "minimum": 0}},
    "required": ["price"],
}
ODD = {"odd": {"command": [sys.executable, "tests/support/mcp_server.py"], "cwd": str(ROOT)}}
WRITE = call("opfs_write", path="a", content="x")


def of_preset(serve, name, **more):
    preset = next(each for each in PRESETS if each.id == name)
    own = {key: getattr(preset, key) for key in ("max_tokens", "context_tokens", "ask_window")}
    settings = {key: value for key, value in own.items() if value} | {"api": preset.api}
    settings |= {"name": "gemini-flash"} if name == "gemini" else {}
    return serve(services.SERVICES[name], **settings | more)


@pytest.fixture
def page(bench, site):
    bench.set(allow_private_hosts=["127.0.0.1"])
    site.pages["/lamp"] = "<p>Price: 29.90</p>" + "<p>It is a very good lamp.</p>" * 1500
    return call("web_fetch", url=site.url("/lamp"))


@pytest.mark.parametrize("name", [preset.id for preset in PRESETS])
def test_each_preset_does_a_task_with_tools_and_a_schema_twice(bench, serve, page, name):
    server, data = of_preset(serve, name), say('{"price": 29.9}')
    bench.hosts = ["127.0.0.1"]
    for _ in range(2):
        server.script(
            think("hm") + page, think("") + call("no_action_needed"), say("It is 29.90."), data
        )

        run = bench.run(outputSchema=PRICE, browserHosts=bench.hosts, browserActs=True)

        assert (run.status, run.data) == ("success", {"price": 29.9}), run.error
    assert bench.sleeps == []


@pytest.mark.parametrize(("name", "window"), [("groq", 8000), ("vllm", 8192), ("lmstudio", 4096)])
def test_a_limit_that_is_named_is_kept_to_told_and_remembered(bench, serve, page, name, window):
    server = of_preset(serve, name)
    server.script(page, say("ok"), page, say("ok"))

    first = bench.run()
    refused = len(server.requests) - 2
    second = bench.run()

    assert (first.status, second.status, refused, len(server.requests)) == ("success",) * 2 + (1, 5)
    assert all(f"{window:,}" in str(run.notes) for run in (first, second))
    accepted = server.requests[3:]
    assert first.usage.input_tokens < 1.2 * sum(len(json.dumps(it)) // 4 for it in accepted)


def test_a_refusal_with_no_cure_names_the_setting(bench, serve):
    server = serve(ScriptedChat)
    server.script(*[refuse(400, "context length exceeded")] * 2)
    assert "context_tokens" in bench.run().error
    server.forget()
    server.script(refuse(400, "Unsupported value: 'reasoning_effort' does not take 'max'"))
    assert "reasoning_effort" in bench.run().error.partition("'max'")[2]


def test_openais_chat_completions_work_without_reasoning_or_name_the_other_api(bench, serve):
    server = serve(services.OpenAiChat)
    assert "reasoning" in str(bench.run().notes)
    server.takes_no_effort = False
    assert '"responses"' in bench.run().error


@pytest.mark.parametrize("window", [4096, 32768])
def test_ollama_is_asked_for_its_window_and_long_thinking_is_cut(bench, serve, window):
    server = of_preset(serve, "ollama")
    server.window = window
    server.script(*[think("so " * 850) + WRITE] * 3, say("Done."))

    assert bench.run().result == "Done."

    assert json.dumps(server.requests[-1]).count("so " * 850) == 3 * (window > 4096)


def test_signed_thinking_is_withdrawn_once_an_earlier_result_is_cut(bench, serve, page):
    server = serve(ScriptedModel, context_tokens=40_000)
    server.script(*[think(f"step {n}") + page for n in range(4)], say("Done."))
    assert bench.run().result == "Done."
    assert ["step 0" in json.dumps(server.requests[at]) for at in (1, -1)] == [True, False]


@pytest.mark.parametrize("kind", services.SERVERS.values())
def test_thinking_alone_or_around_blank_text_makes_no_invalid_request(bench, serve, kind):
    server = serve(kind)
    server.script(think("a") + say("") + think("b") + WRITE, think("c"), say("Done."))
    assert bench.run().result == "Done."


def test_a_key_with_no_workspace_is_told_the_setting_which_is_sent(bench, serve):
    server = serve(ScriptedModel)
    server.script(refuse(400, "anthropic-workspace-id is required when authenticating"))
    assert "workspace_id" in bench.run().error
    bench.use(server, workspace_id="wrkspc_1")
    bench.run()
    assert server.headers[-1]["anthropic-workspace-id"] == "wrkspc_1"


@pytest.mark.parametrize(
    ("api", "sent"),
    [
        ("anthropic", {"output_config": {"effort": "high"}}),
        ("openai", {"reasoning_effort": "high"}),
        ("responses", {"reasoning": {"effort": "high"}}),
    ],
)
def test_the_effort_is_sent_in_each_apis_form(bench, serve, api, sent):
    server = serve(services.SERVERS[api], reasoning_effort="high")
    bench.run()
    assert sent.items() <= server.requests[0].items()


def test_responses_passes_reasoning_back_and_tells_its_search_and_cache(bench, serve):
    server = serve(ScriptedResponses, server_search=True)
    usage = {"input_tokens": 1000, "cache_read_input_tokens": 8000, "output_tokens": 100}
    found = cite("It rains.", "https://a.example/", "A").but(usage=usage)
    server.script((think("plan") + search("rain") + WRITE).but(usage=usage), found)

    run = bench.run(skills="auto")

    assert run.result == "It rains.\n\n- [A](https://a.example/)"
    assert {"type": "web_search"} in server.requests[0]["tools"]
    assert "signed:plan" in json.dumps(server.requests[1]["input"])
    assert run.usage.counts == (2000, 200, 0, 16_000)


@pytest.mark.parametrize("said", ["exceeded its monthly spending cap", "credits are depleted"])
def test_geminis_spent_money_is_no_rate_limit(bench, serve, said):
    of_preset(serve, "gemini").script(Plain(429, json.dumps([{"error": {"message": said}}])))
    assert "billing" in bench.run().error
    assert bench.sleeps == []


def test_geminis_malformed_call_is_tried_again_but_not_for_ever(bench, serve):
    server = of_preset(serve, "gemini")
    malformed = stream(chunk("function_call_filter: MALFORMED_FUNCTION_CALL"))
    server.script(malformed, say("Done."), *[malformed] * 9)
    assert (bench.run().result, bench.run().status, len(server.requests)) == ("Done.", "error", 5)


def test_reasoning_with_only_a_closing_tag_is_no_part_of_the_answer(bench, serve):
    serve(ScriptedChat).script(say("The user wants a word.\n</think>\n\nTea."))
    assert bench.run().result == "Tea."


@pytest.mark.parametrize("name", ["anthropic", "gemini", "mistral", "llamacpp", "openai"])
def test_an_mcp_servers_schemas_and_images_are_sent_as_each_service_takes_them(bench, serve, name):
    server = of_preset(serve, name)
    bench.set(mcp=ODD)
    key = "filtersince_arg0" if name == "anthropic" else "filter[since]"
    server.script(call("mcp_odd_events", **{key: "May"}), call("mcp_odd_pictures"), say("Done."))

    assert bench.run(mcp=["odd"]).result == "Done."

    assert "Fair since May" in json.dumps(server.requests[-1])


def test_a_server_that_ignores_the_format_is_made_to_call_with_it(bench, serve, page):
    server = serve(ScriptedResponses)
    server.script(page, say("It is 29.90."), say("29.90, I said."), call("give_answer", price=29.9))

    assert bench.run(outputSchema=PRICE).data == {"price": 29.9}

    assert server.requests[2]["text"]["format"]["schema"] == PRICE
    assert server.requests[3]["tool_choice"] == "required"


def test_a_number_that_a_model_is_forced_to_make_up_fails_the_run(bench, serve, page):
    serve(ScriptedChat).script(page, say("It is $0.00."), say('{"price": 0}'))
    run = bench.run(outputSchema=PRICE)
    assert (run.status, run.data) == ("error", None)


def test_a_run_that_may_click_and_did_not_must_read_and_say_that_there_was_no_need(
    bench, model, page
):
    bench.hosts, needless = ["127.0.0.1"], call("no_action_needed")
    model.script(needless, *[say("Checked in.")] * 2, page, say("None."), needless, say("None."))

    claimed, declared = (bench.run(browserHosts=bench.hosts, browserActs=True) for _ in range(2))

    assert "no click that worked" in claimed.error
    assert (declared.result, "no click was needed" in declared.notes[0]) == ("None.", True)


def test_a_model_that_reads_nothing_is_reminded_and_cannot_be_quiet(bench, model, page):
    quiet = call("nothing_to_report")
    model.script(quiet, quiet, quiet, page, quiet, say("No."), say("Still no."))
    task = bench.create(prompt="Check https://a.example/", notifyOn="news")

    blind, cured, stubborn = (bench.run(task) for _ in range(3))

    assert ("having read nothing" in blind.error, cured.quiet) == (True, True)
    assert "without reading" in stubborn.notes[0]
