"""Confirming a skill's scripts, and what a call may do, with the browser played by hand."""

import base64
import io
import json
import zipfile

import pytest

from tests.support.host import Page, Refused, until
from tests.support.model import call, say

MANIFEST = """---
name: tea
description: Brew.
scripts: [brew.js, scripts/note.js]
references: [times.md]
config:
  token: {title: "A ==/UserConfig== title", type: text, secret: true, default: 007}
  cups: {type: number, default: 2}
  milk: {type: switch, default: false}
---
Warm the pot."""


def script(name, *header):
    lines = "".join(f"// {line}\n" for line in (f"@name {name}", *header))
    return f"// ==SkillScript==\n{lines}// ==/SkillScript==\nreturn 1;"


FILES = {
    "SKILL.cat.md": MANIFEST,
    "scripts/brew.js": script(
        "brew", "@param kind string[green, black] [required] Which", "@grant GM_xmlhttpRequest"
    ),
    "scripts/note.js": script("note", "@grant GM_setValue"),
    "references/times.md": "Three minutes.",
}


@pytest.fixture
def folder(tmp_path):
    for path, text in FILES.items():
        (tmp_path / "tea" / path).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / "tea" / path).write_text(text)
    return tmp_path / "tea"


def listed(host):
    return host.call("skill.list")[1]


def answer_call(host):
    """Start the sandbox that is asked for. Returns it as a page, and the call that it gets."""
    injections = until(lambda: host.expect("skill.frames")["params"]["injections"])
    page = Page(host, injections[0], injections[0]["callId"])
    for _ in range(2):
        page.call("skill.ready", id=injections[0]["callId"])
    return page, host.expect("tool.call")


def test_every_source_gives_the_same_review(host, folder, site):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writing:
        for path, text in FILES.items():
            writing.writestr(f"tea-main/{path}", text)
    site.pages |= {f"/tea/{path}": text for path, text in FILES.items()}
    site.pages["/tea.zip"] = archive.getvalue()
    uploaded = {
        f"tea/{path}": base64.b64encode(text.encode()).decode() for path, text in FILES.items()
    }
    sources = [
        {"path": str(folder)},
        {"url": site.url("/tea/SKILL.cat.md")},
        {"url": site.url("/tea.zip")},
        {"zip": base64.b64encode(archive.getvalue()).decode()},
        {"files": uploaded},
    ]

    first, *others = (host.call("skill.review", **source) for source in sources)

    assert {each["digest"] for each in others} == {first["digest"]}
    assert (first["warnings"], first["powers"]["header"]["connects"]) == ([], ["*"])
    assert len(host.call("skill.list")) == 1
    with pytest.raises(Refused, match="a web page"):
        host.call("skill.review", url=site.url())
    (folder / "scripts/note.js").write_text(script("note", "@grant GM_cookie"))
    with pytest.raises(Refused, match="changed since their review"):
        host.call("skill.add", path=str(folder), confirmed=first["digest"])


@pytest.mark.warm_engine
def test_scripts_are_offered_only_as_they_were_confirmed(home, host, model, folder):
    (folder / "scripts/bad.js").write_text(script("bad", "@param n integer"))
    (folder / "scripts/brew.py").write_text("print()")

    def offered():
        run = host.run(host.create(mode="internal", skills=["tea"]))
        names = {tool["name"] for tool in model.requests[-1]["tools"]} & {"brew", "note", "bad"}
        return names, "await your confirmation" in "".join(run.get("notes", []))

    warnings = home.catcron("skill", "add", folder, input="").stderr
    assert all(words in warnings for words in ("until you confirm", "brew.py", "@param n integer"))
    assert offered() == (set(), True)

    assert "every site" in home.catcron("skill", "confirm", "tea", "--yes").stderr
    assert offered() == ({"brew", "note"}, False)
    assert (host.call("script.list"), host.call("engine.status")["scripts"]) == ([], 0)

    (home.state / "skills/tea/scripts/note.js").write_text(script("note") + "// edited")
    assert offered() == (set(), True)
    assert "scriptId" not in listed(host)


@pytest.mark.warm_engine
def test_a_call_has_its_settings_and_a_token_for_its_own_grants(home, host, either_model, folder):
    home.catcron("skill", "add", folder, "--yes")
    host.call("script.configure", id=listed(host)["scriptId"], changes={"config.cups": 3})
    host.attach()
    task = host.create(mode="internal", skills=["tea"])
    reading = call("read_reference", skill="tea", path="times")
    either_model.script(reading + call("brew", kind="white") + call("brew", kind="green"), say("."))

    host.call("task.runNow", id=task["id"])
    until(lambda: either_model.requests, seconds=90)
    page, request = answer_call(host)

    config = {"token": "007", "cups": 3, "milk": False}
    assert request["params"]["arguments"] == {"args": {"kind": "green"}, "config": config}
    with pytest.raises(Refused, match="needs // @grant GM_setValue"):
        page.call("gm.setValue", name="a", value="1")
    host.reply(request, "Brewed.")
    assert host.expect("skill.frames")["params"]["injections"] == []
    with pytest.raises(Refused, match="no installed script"):
        page.call("skill.ready", id="late")
    until(lambda: host.runs(task)[0]["status"] == "success")
    reference, misfit, brewed = (each["content"] for each in either_model.tool_results())
    assert (reference, "is not one of" in misfit, "Brewed." in brewed) == (
        "Three minutes.",
        True,
        True,
    )


@pytest.mark.warm_engine
def test_a_script_s_model_needs_leave_for_a_powerful_skill(home, host, model, folder):
    home.catcron("skill", "add", folder, "--yes")
    home.catcron("skill", "config", "tea", "token=s3cret-token")
    page = host.install("planner", "@grant CAT.agent.task")
    task = page.create(mode="internal", skills=["tea"])
    model.script(*[call("note"), say(".")] * 2)

    host.run(task)
    assert "--skill tea" in model.tool_results()[0]["content"]
    home.catcron("script", "allow", "planner", "--skill", "tea")
    host.run(task)
    assert "no browser" in model.tool_results()[0]["content"]
    shown = [home.catcron("skill", "config", "tea").stdout, home.catcron("export", "--all").stdout]
    assert "s3cret" not in json.dumps([shown, listed(host)])

    home.catcron("skill", "remove", "tea")
    home.catcron("skill", "add", folder, "--yes")
    assert host.call("script.list")[0]["allowed"] == {}
    assert not any(it["isSet"] for it in host.call("script.config", id=listed(host)["scriptId"]))
