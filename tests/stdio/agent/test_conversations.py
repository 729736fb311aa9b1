"""A script's conversations and the user's questions about a run, over the protocol."""

import itertools
import json

import pytest

from tests.support.host import Refused, until
from tests.support.model import call, refuse, say, think

pytestmark = pytest.mark.warm_engine

CHAT = "@grant CAT.agent.conversation"
ADD = {"name": "add", "parameters": {"type": "object", "properties": {"n": {"type": "number"}}}}
_turns = itertools.count()


@pytest.fixture
def page(host):
    return host.install("talker", CHAT, "@grant CAT.agent.task", "@grant CAT.agent.model")


def begin(page, text="Hello", chat="one", **more):
    params = {"id": chat, "text": text, "turnId": f"turn{next(_turns)}"} | more
    return page.begin("conversation.chat", **params)


def chat(page, *arguments, **more):
    return begin(page, *arguments, **more).result(180)


def said(page, chat="one"):
    return [(row["role"], row["content"]) for row in page.call("conversation.messages", id=chat)]


def chunks(host):
    events = [host.inbox.get()["params"]["event"] for _ in range(host.inbox.qsize())]
    return [event["chunk"] for event in events]


def sent(model):
    return json.dumps(model.requests[-1], ensure_ascii=False)


def tokens(usage):
    return usage["inputTokens"] + usage["outputTokens"]


def test_a_turn_streams_calls_the_page_and_is_resumed_and_counted(host, page, either_model):
    page.call("conversation.create", id="one", system="Be brief.", skills=["absent"])
    either_model.script(say("Adding.") + call("add", n=1), think("Easy.") + say("二です。"))
    answer = begin(page, "One  and\none?", tools=[ADD], stream=True, turnId="t")
    early = []
    while (message := host.inbox.get(timeout=180))["method"] != "tool.call":
        early.append(message["params"]["event"]["chunk"])
    assert message["params"]["turnId"] == "t"
    host.reply(message, 2)
    reply = answer.result(60)

    streamed = early + chunks(host)
    pieces = [each["content"] for each in streamed if each["type"] == "content_delta"]
    assert ("".join(pieces), len(pieces)) == ("Adding.\n\n二です。", 4)
    assert [early[-1]["toolCall"] | {"result": "2"}] == reply["toolCalls"]
    assert (reply["content"], reply["thinking"], reply["failure"]) == ("二です。", "Easy.", None)
    assert [role for role, _ in said(page)] == ["user", "assistant", "tool", "assistant"]

    assert page.elsewhere("later").call("conversation.create", id="one")["title"] == "One and one?"
    second = chat(page.elsewhere("later"), "Sure?")
    assert all(text in sent(either_model) for text in ("Be brief.", "二です。", "web_fetch"))
    (row,) = host.call("usage.list")["rows"]
    spent = tokens(reply["usage"]) + tokens(second["usage"])
    assert (row["name"], row["total"]) == ("talker (conversations)", spent)

    host.call("settings.set", changes={"task_daily_token_limit": spent})
    assert chat(page)["failure"]["errorCode"] == "rate_limit"
    assert len(either_model.requests) == 3


def test_a_question_about_a_run_is_counted_and_later_runs_are_not_sent_it(
    host, home, page, either_model
):
    task = page.create("digest", mode="internal", prompt="File it.")
    either_model.script(call("opfs_write", path="a.txt", content="the detail"), say("Filed."))
    run = host.run(task)
    either_model.script(say("In a.txt.\x1b[2J\nThat is all."), say("Yes."), say("Surely."))

    printed = home.catcron("task", "ask", "digest", "Where", "is it?").stdout

    assert printed == "In a.txt.\\x1b[2J\nThat is all.\n"
    assert all(text in sent(either_model) for text in ("the detail", "Filed.", "Where is it?"))
    assert not either_model.requests[-1].get("tools")
    (row,) = host.call("usage.list")["rows"]
    assert (row["taskId"], row["total"] > tokens(run["usage"])) == (task["id"], True)

    chat_id = run["conversationId"]
    assert page.call("conversation.get", id=chat_id)["title"] == "digest"
    assert host.install("other", CHAT).call("conversation.get", id=chat_id) is None
    assert chat(page, "All of it?", chat_id)["content"] == "Yes."
    assert not either_model.requests[-1].get("tools")
    assert said(page, chat_id)[0] == ("user", "File it.")
    assert said(page, chat_id)[-3:] == [
        ("assistant", "Filed."),
        ("user", "All of it?"),
        ("assistant", "Yes."),
    ]
    host.run(task)
    assert not any(text in sent(either_model) for text in ("Where is it?", "All of it?"))
    page.call("task.remove", id=task["id"])
    assert host.call("conversation.list", scriptId=page.script["id"]) == []


def test_each_failure_has_its_code_and_the_conversation_goes_on(host, page, model):
    page.call("conversation.create", id="one", maxIterations=1)
    model.script(
        refuse(401),
        refuse(429, headers={"retry-after": "3600"}),
        call("opfs_list") + call("opfs_list"),
        say("Half of it").but(fault="drop"),
    )
    failures = [chat(page, stream=True)["failure"] for _ in range(4)]

    codes = [each.get("errorCode") for each in failures]
    assert codes == ["auth", "rate_limit", "max_iterations", None]
    assert "broke off" in failures[-1]["message"]
    assert (chat(page)["content"], len(model.requests)) == ("ok", 5)

    held = {"ephemeral": True, "messages": []}
    held["messages"] = chat(page, "A secret", "brief", held=held)["messages"]
    assert len(chat(page, "Again", "brief", held=held)["messages"]) == 4
    assert ("A secret" in sent(model), model.requests[-1].get("tools")) == (True, None)
    assert page.call("conversation.get", id="brief") is None


def test_a_turn_has_its_conversation_to_itself_and_ends_with_its_page(host, page, model):
    page.call("conversation.create", id="one")
    model.script(say("…").but(fault="pings"))
    answer = begin(page, stream=True)
    until(lambda: model.requests, seconds=180)
    other = page.elsewhere("other")
    for refused in (begin(other), other.begin("conversation.clear", id="one")):
        with pytest.raises(Refused, match="still answering"):
            refused.result(60)

    host.call("context.close", context="page")

    assert answer.result(60)["failure"]["code"] == "disconnected"
    assert said(other) == [("user", "Hello")]
    with host.in_one_write():
        burst = [begin(other, held={"ephemeral": True}, turnId="burst") for _ in range(4)]
        fifth = begin(other)
        other.begin("conversation.stop", turnId="burst")
    with pytest.raises(Refused, match="4 replies are being written"):
        fifth.result(60)
    assert {each.result(60)["failure"]["message"] for each in burst} == {"the turn was stopped"}


def test_stored_conversations_are_private_bounded_and_go_with_their_script(host, page):
    owner = {"scriptId": page.script["id"]}
    rows = [
        {"id": f"{n}", "role": "user", "content": "x" * 90_000, "createtime": n} for n in range(5)
    ]
    page.call("conversation.create", id="one", messages=rows)
    assert page.call("conversation.messages", id="one") == rows[2:]
    for number in range(100):
        page.call("conversation.create", id=f"empty{number}")
    kept = {each["id"] for each in host.call("conversation.list", **owner)}
    assert kept == {"one", *(f"empty{number}" for number in range(1, 100))}

    stranger = host.install("stranger", CHAT)
    assert stranger.call("conversation.get", id="one") is None
    for caller, method, params, cause in [
        (stranger, "conversation.messages", {"id": "one", **owner}, "only its own"),
        (stranger, "conversation.clear", {"id": "one"}, "no conversation"),
        (stranger, "model.offered", {}, "@grant CAT.agent.model"),
        (page, "conversation.list", owner, "may not call"),
        (page, "conversation.create", {"model": "gone"}, "model: “gone” is neither"),
        (page, "conversation.create", {"id": "one", "messages": []}, "stored already"),
        (page, "conversation.chat", {"id": "one", "turnId": "t", "text": " "}, "it is empty"),
    ]:
        with pytest.raises(Refused, match=cause):
            caller.call(method, **params)

    assert host.call("conversation.messages", id="one", **owner) == rows[2:]
    assert host.call("conversation.remove", id="one", **owner)
    assert page.call("conversation.get", id="one") is None
    host.call("script.remove", id=page.script["id"])
    assert host.call("conversation.list", **owner) == []


def test_turns_that_are_stopped_count_their_output_and_meet_the_limit(host, page, model):
    prices = {"price_input": 0, "price_output": 60}
    models = {"m": {"name": "m", "base_url": model.url, **prices}}
    host.call("settings.set", changes={"models": models, "daily_cost_limit": 1})
    page.call("conversation.create", id="one", model="m")
    # Each sends 10,000 tokens, for $0.60, and never ends.
    model.script(*[say("x" * 60_000).but(fault="pings")] * 3)
    for turn in ("first", "second"):
        answer = begin(page, stream=True, turnId=turn)
        while host.inbox.get(timeout=180)["params"].get("event", {}).get("chunk") is None:
            pass
        page.call("conversation.stop", turnId=turn)
        assert answer.result(60)["usage"]["outputTokens"] >= 10_000

    assert chat(page)["failure"]["errorCode"] == "rate_limit"
    assert 1.2 <= host.call("usage.list")["knownCostToday"] < 1.3
    assert len(model.requests) == 2


def test_a_script_s_own_web_search_takes_the_place_of_the_server_s(page, model):
    page.call("conversation.create", id="one", skills=["web-search"])

    def searches(**more):
        assert chat(page, **more)["failure"] is None
        tools = model.requests[-1]["tools"]
        return [tool.get("type", "own") for tool in tools if tool["name"] == "web_search"]

    assert searches() == ["web_search_20250305"]
    assert searches(tools=[{"name": "web_search"}]) == ["own"]


def test_a_turn_says_when_the_limits_in_dollars_cannot_count_it(host, page, either_model):
    host.call("settings.set", changes={"daily_cost_limit": 1})
    page.call("conversation.create", id="one")

    (note,) = chat(page)["notes"]

    assert "price is unknown" in note
