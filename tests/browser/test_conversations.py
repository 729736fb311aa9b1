"""Conversations in a page, in each browser, and the dashboard's views of them."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.host import ROOT, until
from tests.support.model import call, refuse, say
from tests.support.stage import ON_SITE

CHAT = "@grant CAT.agent.conversation"


@pytest.fixture
def model(stage, model):
    stage.host.call("model.add", id="scripted", name="claude-test", baseUrl=model.url)
    stage.host.call("model.setDefault", id="scripted")
    return model


def test_the_example_streams_an_answer_from_the_page(stage, model):
    source = (ROOT / "docs/examples/page-chat.user.js").read_text("utf-8")
    source = source.replace("https://news.example.com", "*://site.test")
    # A test's key is no more trusted than a page's.
    script = stage.install_source(source.replace("!event.isTrusted || ", ""))
    stage.site.pages["/tea"] = "<p>Tea costs 4 yen.</p>"
    model.script(call("read_page"), say("It is <b>4</b> yen."))
    tab = stage.open("/tea")
    until(lambda: tab.evaluate("!!document.querySelector('aside input')"))

    tab.evaluate("""(() => {
      const box = document.querySelector("aside input");
      box.value = "How much?";
      box.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter"}));
    })()""")

    until(lambda: tab.evaluate("!document.querySelector('aside input').value"), seconds=180)
    assert tab.evaluate("document.querySelector('output').textContent") == "It is <b>4</b> yen."
    assert "Tea costs 4 yen." in model.tool_results()[0]["content"]
    assert [tool["name"] for tool in model.requests[0]["tools"]] == ["read_page"]
    assert (script["warnings"], stage.errors(script)) == ([], [])


def test_a_page_saves_resumes_and_stops_a_conversation(stage, model):
    body = """
      const {conversation, model} = CAT.agent;
      const brief = await conversation.create({ephemeral: true});
      const [first, second] = await Promise.all([brief.chat("First"), failure(brief.chat("No"))]);
      const before = await conversation.get(brief.id);
      await brief.save();
      const again = await conversation.get(brief.id);
      const refused = await again.chat("Second").catch((error) => error.errorCode);
      for await (const chunk of await again.chatStream("Third")) break;
      const kept = (await again.getMessages()).map(({content}) => content);
      const title = again.title;
      await again.clear();
      tell([first.content, second.code, before, refused, kept, title, await brief.getMessages(),
        await model.get(await model.getDefault()), await model.get("none")]);
    """
    model.script(say("One."), refuse(401), say("Never ending").but(fault="pings"))
    stage.install("talker", ON_SITE, CHAT, "@grant CAT.agent.model", body=body)
    stage.open()
    until(stage.has_heard, seconds=180)

    offered = {"id": "scripted", "name": "scripted", "provider": "anthropic"}
    assert stage.heard() == [
        *("One.", "conflict", None, "auth", ["First", "One.", "Second", "Third"], "First", []),
        *(offered | {"model": "claude-test", "maxTokens": 16_000}, None),
    ]


def test_a_question_under_a_run_streams_is_stopped_and_is_followed_up(desk):
    task = desk.host.create("digest", mode="internal")
    desk.model.script(say("Tea is up."), say("By **4** yen."), say("Let me see").but(fault="pings"))
    desk.host.run(task)
    desk.go(f"task/{task['id']}")

    desk.fill("Ask about this run", "By how much?")
    desk.page.keyboard.press("Enter")
    expect(desk.run.locator(".questions strong")).to_have_text("4", timeout=120_000)
    desk.fill("Ask about this run", "Why?")
    desk.click("Ask")
    expect(desk.run.locator(".streamed")).to_have_text("Let m", timeout=120_000)
    desk.click("Stop")

    expect(desk.run).to_contain_text("Stopped.")
    assert all(text in json.dumps(desk.model.requests[-1]) for text in ("Tea is up.", "**4**"))


def test_a_background_scripts_conversation_is_read_and_deleted_on_its_page(desk):
    body = 'await (await CAT.agent.conversation.create({id: "a"})).chat("<i>お茶</i>?");'
    desk.model.script(call("opfs_list"), say("None is left."))
    script = desk.host.install("talker", "@background", CHAT, body=body).script
    desk.go(f"script/{script['id']}")
    card = desk.page.get_by_role("region", name="Conversations")
    expect(card).to_contain_text("Messages: 4", timeout=120_000)

    desk.click("<i>お茶</i>?")
    expect(desk.dialog).to_contain_text("None is left.")
    desk.page.keyboard.press("Escape")
    expect(desk.dialog).to_have_count(0)
    desk.click("Remove <i>お茶</i>?")
    desk.click("Remove")

    expect(card).to_be_hidden()
    assert desk.host.call("conversation.list", scriptId=script["id"]) == []
