"""A script's own tools and a skill's scripts, in each browser."""

import contextlib
import json

import pytest

from tests.support.host import ROOT, until
from tests.support.mcp_server import PNG
from tests.support.model import ScriptedModel, call, say
from tests.support.stage import ON_SITE, TASK

EXAMPLES = ROOT / "docs/examples"


@pytest.fixture
def model(stage):
    with contextlib.closing(ScriptedModel()) as model:
        stage.host.call("model.add", id="scripted", name="claude-test", baseUrl=model.url)
        stage.host.call("model.setDefault", id="scripted")
        yield model
    assert model.complaints == []


def on_our_site(stage, file):
    source = file.read_text("utf-8").replace("https://shop.example.com", stage.url(""))
    return source.replace("shop.example.com", "site.test")


def add_skill(stage, folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_text(text, "utf-8")
    digest = stage.host.call("skill.review", path=str(folder))["digest"]
    assert stage.host.call("skill.add", path=str(folder), confirmed=digest)["warnings"] == []


def said(model):
    """Each result of the last request, without its fence."""
    return [each["content"].split("\n")[1] for each in model.tool_results()]


def test_the_example_with_a_tool_of_its_own_reads_the_shop(stage, model):
    stage.site.pages["/stock"] = '{"left": 4}'
    model.script(call("stock_of", product="緑茶"), say("Order tea."))
    script = stage.install_source(on_our_site(stage, EXAMPLES / "reorder-reminder.user.js"))

    run = stage.host.run(stage.task("Reorder reminder"))

    assert (run["result"], said(model), script["warnings"]) == ("Order tea.", ['{"left":4}'], [])
    assert [visit.path for visit in stage.site.visits] == ["/stock?product=%E7%B7%91%E8%8C%B6"]


def test_a_page_serves_each_call_once_until_it_closes(stage, model):
    body = """
      let calls = 0;
      const tools = [
        {name: "count", handler: ({by}) => (calls += by)},
        {name: "throws", handler: () => { throw new Error("no stock"); }},
        {name: "circle", handler: () => { const it = {}; return (it.it = it); }},
        {name: "hangs", handler: () => new Promise(() => tell("hanging"))},
      ];
      await make("task", {mode: "internal", tools});
      const task = await make("task", {mode: "internal", tools});
      await CAT.agent.task.update(task.id, {...task, prompt: "Count."});
      tell(await failure(make("bare", {mode: "internal", tools: [{name: "a"}]})));
    """
    stage.install("tools", ON_SITE, TASK, body=body)
    tab = stage.open()
    assert stage.heard()["message"] == "tools[0].handler: expected a function"
    twice = call("count", by=1) + call("count", by=1)
    model.script(twice + call("throws") + call("circle") + call("hangs") + call("count"), say("."))

    stage.host.call("task.runNow", id=stage.task()["id"])
    until(stage.has_heard, seconds=90)
    stage.shut(tab)
    until(lambda: stage.host.runs(stage.task())[0]["status"] == "success")

    one, two, thrown, circle, lost, unserved = said(model)
    assert (one, two, "no stock" in thrown) == ("1", "2", True)
    assert "circular" in circle or "cyclic" in circle
    assert ("page closed" in lost, "no page" in unserved) == (True, True)


def test_the_example_skill_needs_its_key_and_never_shows_it(stage, model, tmp_path):
    skill = EXAMPLES / "parcel-skill"
    names = ("SKILL.md", "scripts/track.js")
    add_skill(stage, tmp_path, {name: on_our_site(stage, skill / name) for name in names})
    stage.site.pages["/parcels"] = lambda visit: json.dumps([visit.headers["authorization"]])
    task = stage.host.create("parcels", mode="internal", skills=["parcels"])
    model.script(*[call("track_parcel", number="7"), say("On its way.")] * 2)

    stage.host.run(task)
    assert "must first set apiKey" in said(model)[0]
    stage.home.catcron("skill", "config", "parcels", "apiKey", "language=ja", input="s3cret-key")
    stage.host.run(task)

    (visit,) = stage.site.visits
    assert (visit.path, visit.headers["authorization"]) == (
        "/parcels?number=7&language=ja",
        "Bearer s3cret-key",
    )
    assert said(model) == ['["Bearer [password]"]']


def test_each_skill_script_has_its_own_grants_and_a_sandbox_that_ends(stage, model, tmp_path):
    scripts = {
        "open": ("@grant CAT.agent.dom", f"await CAT.agent.dom.navigate('{stage.url()}');"),
        "read": ("@grant CAT.agent.dom", "return (await CAT.agent.dom.readPage()).title;"),
        "bare": (
            "@param n number",
            "const args = arguments[0]; return [typeof CAT, origin, args.n];",
        ),
        "broken": ("", "return (;"),
        "slow": ("@timeout 5", "await new Promise(() => {});"),
    }
    fence = "// ==SkillScript==\n"
    files = {
        f"scripts/{name}.js": f"{fence}// @name {name}\n// {line}\n{fence}{body}"
        for name, (line, body) in scripts.items()
    }
    add_skill(stage, tmp_path, files | {"SKILL.md": "---\nname: kit\ndescription: A kit.\n---\n"})
    calls = call("open") + call("read") + call("bare", n=1) + call("broken") + call("slow")
    model.script(call("load_skill", skill="kit"), calls, say("."))

    stage.host.run(stage.host.create("kit", mode="internal", skills="auto"))

    before, after, _ = ({tool["name"] for tool in each["tools"]} for each in model.requests)
    assert after - before == set(scripts)
    _, title, bare, broken, slow = said(model)
    assert (title, bare) == ("Home", '["undefined","null",1]')
    assert "token" in broken or "expected" in broken
    assert "did not answer in 5 s" in slow
    until(
        lambda: (
            not stage.browser.in_extension(
                'chrome.tabs.query({url: "http://*/*"}).then((tabs) => tabs.length)'
            )
        )
    )


def test_a_skill_script_reads_the_models_file_and_gives_it_a_picture(stage, model, tmp_path):
    body = f"""const {{data}} = await CAT.agent.opfs.readAttachment("a.csv");
      const attachments = [{{type: "image", data: "data:image/png;base64,{PNG}"}}, {{data: "?"}}];
      return {{content: await data.text(), attachments}};"""
    fence = "// ==SkillScript==\n"
    script = f"{fence}// @name chart\n// @grant CAT.agent.opfs\n{fence}{body}"
    about = "---\nname: kit\ndescription: A kit.\n---\n"
    add_skill(stage, tmp_path, {"scripts/chart.js": script, "SKILL.md": about})
    model.script(call("opfs_write", path="a.csv", content="1,2"), call("chart"), say("."))

    stage.host.run(stage.host.create("kit", mode="internal", skills=["kit"]))

    text, image = model.tool_results()[0]["content"]
    assert ("1,2\n[Left out: 1" in text["text"], image["source"]["data"]) == (True, PNG)
