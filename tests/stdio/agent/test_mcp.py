"""MCP: the project's own reference server, and one of ours that misbehaves."""

import contextlib
import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import tomllib

import pytest

from tests.support.host import ROOT, Refused, until
from tests.support.keyring_daemon import KeyringDaemon
from tests.support.mcp_server import LONG_NAME, NAMES, PNG
from tests.support.model import KEY, call, say
from tests.support.oauth_server import OAuthServer
from tests.support.site import Reply

ODD = [sys.executable, str(ROOT / "tests/support/mcp_server.py")]
SECRET = "s3cret-for-the-server"
# The reference server would otherwise listen on every interface.
ON_LOOPBACK = """data:text/javascript,import { Server } from "node:net";
const { listen } = Server.prototype;
Server.prototype.listen = function (port, done) {
  return listen.call(this, port, "127.0.0.1", done);
};"""


@pytest.fixture
def everything():
    file = ROOT / "tests/node_modules/@modelcontextprotocol/server-everything/dist/index.js"
    if not (file.exists() and shutil.which("node")):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("the MCP reference server needs Node.js, and `npm ci --prefix tests`")
    return str(file)


@pytest.fixture
def everything_url(everything, home):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["node", "--import", ON_LOOPBACK, everything, "streamableHttp"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=home.env | {"PORT": str(port)}, **quiet) as server:
        assert any(b"listening" in line for line in server.stderr)
        yield f"http://127.0.0.1:{port}/mcp"
        server.kill()


def configure(home, name, **table):
    home.state.mkdir(exist_ok=True)
    lines = [f"{key} = {json.dumps(value)}\n" for key, value in table.items()]
    with (home.state / "settings.toml").open("a") as file:
        file.writelines([f"\n[mcp.{name}]\n", *lines])


def offered(request):
    names = [tool.get("function", tool)["name"] for tool in request["tools"]]
    return [name for name in names if name.startswith("mcp_")]


def results(host, run):
    messages = host.call("run.get", id=run["id"])["messages"]
    return [part for each in messages for part in each["parts"] if part["type"] == "toolResult"]


def test_the_reference_server_works_over_stdio_and_http(
    home, host, either_model, everything, everything_url
):
    home.catcron("mcp", "add", "local", "--tool", "get-sum", "--", "node", everything)
    configure(home, "web", url=everything_url, tools=["echo", "get-tiny-image"])
    configure(home, "unnamed", command=[*ODD, "crash"])
    either_model.script(
        call("mcp_local_get-sum", a=2, b=3)
        + call("mcp_web_echo", message="こんにちは")
        + call("mcp_web_echo")
        + call("mcp_web_get-tiny-image"),
        say("Done."),
    )

    run = host.run(host.create(mode="internal", mcp=["local", "web"]))

    assert run["status"] == "success"
    assert offered(either_model.requests[0]) == [
        "mcp_local_get-sum",
        "mcp_web_echo",
        "mcp_web_get-tiny-image",
    ]
    total, echo, misfit, picture = results(host, run)
    assert re.fullmatch(r"<untrusted .*>\n.* is 5\.\n</untrusted>", total["parts"][0]["text"])
    assert "こんにちは" in echo["parts"][0]["text"]
    assert misfit["isError"]
    assert picture["parts"][1]["data"] in json.dumps(either_model.requests[-1])
    assert len(home.processes(everything)) == 1  # The HTTP one, which the test started.


@pytest.mark.warm_engine
def test_odd_names_paged_lists_errors_and_a_death_are_all_handled(home, host, model):
    configure(home, "odd", command=ODD)
    names = {tool["name"]: tool["offeredAs"] for tool in host.call("mcp.test", name="odd")}
    used = ["a.b", "a_b", "予定", LONG_NAME, "fail", "pictures", "env", "spawn", "die", "a_b"]
    model.script(*(call(names[name]) for name in used), say("Done."))

    run = host.run(host.create(mode="internal", mcp=["odd"]))

    assert run["status"] == "success"
    assert names["a_b"] == "mcp_odd_a_b"
    assert len(set(offered(model.requests[0]))) == len(NAMES)
    assert all(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name) for name in names.values())
    schema = model.requests[0]["tools"][-2]["input_schema"]  # The last is report_failure.
    assert (set(schema), set(schema["properties"])) == ({"type", "properties"}, {"id", "n"})
    *plain, fail, pictures, env, _, die, after = results(host, run)
    assert [each["parts"][0]["text"].split("\n")[1] for each in plain] == [
        f"ran {name}" for name in used[:4]
    ]
    assert (fail["isError"], "&lt;/untrusted> no" in fail["parts"][0]["text"]) == (True, True)
    assert [part.get("data") for part in pictures["parts"]] == [None, PNG]
    assert pictures["parts"][0]["text"].count("Left out") == 2
    assert KEY not in env["parts"][0]["text"]
    assert "it has stopped (it said: out of tea)" in die["parts"][0]["text"]
    assert after["isError"]
    until(lambda: not home.processes("mcp_server"))


@pytest.mark.warm_engine
def test_a_failed_run_is_tried_again_only_if_its_tools_changed_nothing(home, host, model):
    configure(home, "odd", command=ODD)
    names = {tool["name"]: tool["offeredAs"] for tool in host.call("mcp.test", name="odd")}

    def tries_after(tool):
        model.script(call(names[tool]), call("report_failure", reason="no"))
        retry = {"times": 1, "delaySeconds": 3600}
        task = host.create(tool, mode="internal", mcp=["odd"], retry=retry)
        host.call("task.run", id=task["id"])
        return [(run["status"], run.get("acted", False)) for run in reversed(host.runs(task))]

    assert tries_after("a.b") == [("error", False), ("waiting", False)]
    assert tries_after("a_b") == [("error", True)]


def test_a_server_that_hangs_is_an_error_and_ends_with_the_run(home, host, model):
    configure(home, "odd", command=ODD)
    task = host.create(mode="internal", mcp=["odd"])
    for end in ("cancel", "kill the engine"):
        model.script(call("mcp_odd_spawn") + call("mcp_odd_hang"))
        host.call("task.runNow", id=task["id"])
        until(lambda: home.processes("mcp_server child"), seconds=90)
        if end == "cancel":
            host.call("task.cancel", id=task["id"])
        else:
            home.processes("catcron.engine")[0].kill()
        until(lambda: not home.processes("mcp_server"))

    host = home.host()
    host.run(task)  # The worker's imports are not the server's time.
    host.call("task.update", id=task["id"], changes={"timeoutSeconds": 14})
    model.script(call("mcp_odd_hang"), say("It hung."))
    assert "It hung." in host.run(task)["error"]  # Its only call failed, so it reached nothing.
    assert "did not answer" in model.tool_results()[0]["content"]
    assert not home.processes("mcp_server")


@pytest.mark.warm_engine
def test_a_server_that_does_not_start_says_why(home, host, model, site):
    site.pages["/a-key-in-the-path-0123"] = Reply("no", 401)
    with socket.create_server(("127.0.0.1", 0)) as closed:
        nobody = f"http://127.0.0.1:{closed.getsockname()[1]}/"
    cases = {
        "gone": ({"command": [str(home.path / "gone")]}, "there is no program"),
        "crash": ({"command": [*ODD, "crash"]}, "has expired"),
        "endless": ({"command": [*ODD, "endless-list"]}, "200 pages"),
        "lacks": ({"command": ODD, "tools": ["brew"]}, "has no tool “brew”"),
        "locked": ({"url": site.url("/a-key-in-the-path-0123")}, "HTTP 401"),
        "down": ({"url": nobody}, "connection attempts failed"),
    }
    for name, (table, cause) in cases.items():
        configure(home, name, **table)
        with pytest.raises(Refused, match=cause) as refused:
            host.call("mcp.test", name=name)
        assert "0123" not in str(refused.value)
    assert "0123" not in json.dumps([host.call("mcp.list"), host.call("settings.get")])

    configure(home, "mute", command=[*ODD, "mute"])
    host.run(host.create(mode="internal"))
    model.requests.clear()
    run = host.run(host.create(mode="internal", mcp=["mute"], timeoutSeconds=14))
    assert "“mute” failed: it did not answer" in run["error"]
    assert (model.requests, home.processes("mcp_server")) == ([], [])


def test_secrets_go_to_the_keyring_and_to_their_own_server_only(home, model, site):
    with contextlib.closing(KeyringDaemon(home)):
        host = home.host()
        home.catcron(
            "mcp",
            "add",
            "odd",
            "--secret",
            "ODD_TOKEN",
            "--env",
            "ZONE=Asia/Tokyo",
            "--",
            *ODD,
            input=SECRET,
        )
        home.catcron(
            "mcp", "add", "web", "--url", site.url(), "--header", f"Authorization: Bearer {SECRET}"
        )
        model.script(call("mcp_odd_env"))

        host.run(host.create(mode="internal", mcp=["odd"]))
        home.catcron("mcp", "test", "web", check=False)

        env = json.loads(model.tool_results()[0]["content"].split("\n")[1])
        assert (env["ODD_TOKEN"], env["ZONE"]) == ("…", "Asia/Tokyo")
        assert site.visits[0].headers["authorization"] == f"Bearer {SECRET}"
        assert "ODD_TOKEN" in home.catcron("mcp", "list").stdout
        moved = {"url": site.url(host="localhost"), "secrets": ["Authorization"]}
        tables = host.call("settings.get")["settings"]["mcp"]
        host.call("settings.set", changes={"mcp": tables | {"web": moved}})
        with pytest.raises(Refused, match="the keyring has no Authorization"):
            host.call("mcp.test", name="web")
        home.catcron("mcp", "remove", "odd")
        configure(home, "odd", command=ODD, secrets=["ODD_TOKEN"])
        with pytest.raises(Refused, match="the keyring has no ODD_TOKEN"):
            host.call("mcp.test", name="odd")
    stored = b"".join(file.read_bytes() for file in home.path.rglob("*") if file.is_file())
    assert SECRET.encode() not in stored


def test_no_method_decides_what_program_runs(home, host):
    configure(home, "odd", command=ODD)
    before = (home.state / "settings.toml").read_text()
    for changes in [
        {"mcp": {"new": {"command": ODD}}},
        {"mcp": {"odd": {"command": [*ODD, "crash"]}}},
        {"mcp": {"odd": {"command": ODD, "env": {"PYTHONPATH": "elsewhere"}}}},
        {"mcp": {"odd": {"command": ODD, "cwd": "elsewhere"}}},
    ]:
        with pytest.raises(Refused, match="only `catcron mcp add`"):
            host.call("settings.set", changes=changes)
    with pytest.raises(Refused, match="unknown field"):
        host.call("settings.set", changes={"mcp.new": {"command": ODD}})
    with pytest.raises(Refused, match="unknown field"):
        host.call("mcp.test", name="odd", command=ODD)
    assert (home.state / "settings.toml").read_text() == before

    host.call("settings.set", changes={"max_parallel_runs": 1})
    assert tomllib.loads((home.state / "settings.toml").read_text())["mcp"]["odd"]["command"] == ODD


@pytest.mark.warm_engine
def test_a_script_may_name_a_server_only_while_the_user_allows_it(home, host, model):
    configure(home, "odd", command=ODD)
    page = host.install("planner", "@grant CAT.agent.task")
    plain = page.create("plain", mode="internal")
    for name in ("odd", "none"):
        with pytest.raises(Refused, match=f"catcron script allow .* --mcp {name}"):
            page.create(mode="internal", mcp=[name])
    with pytest.raises(Refused, match="may not use"):
        page.call("task.update", id=plain["id"], changes={"mcp": ["odd"]})
    with pytest.raises(Refused, match="not in `catcron mcp list`"):
        host.create(mode="internal", mcp=["none"])

    home.catcron("script", "allow", "planner", "--mcp", "odd")
    task = page.create(mode="internal", mcp=["odd"])
    assert host.run(task)["status"] == "success"

    host.call("mcp.remove", name="odd")
    configure(home, "odd", command=ODD)
    assert "may not use “odd”" in host.run(task)["error"]


@pytest.mark.warm_engine
def test_a_server_that_prints_without_end_is_that_servers_error(home, host, model):
    configure(home, "odd", command=ODD)
    model.script(call("mcp_odd_flood"), say("It broke."))
    assert "It broke." in host.run(host.create(mode="internal", mcp=["odd"]))["error"]
    assert "64 MB" in model.tool_results()[0]["content"]
    until(lambda: not home.processes("mcp_server"))


def test_a_server_with_oauth_is_signed_in_to_once_and_its_token_is_renewed(home, site):
    guard = OAuthServer(site)
    # It follows the redirects, as a user who is signed in and agrees would.
    # With no semicolon, at which Windows would split the variable.
    visit = "__import__('urllib.request').request.urlopen(__import__('sys').argv[1])"
    home.env["BROWSER"] = f"{shlex.join([sys.executable, '-c', visit])} %s"
    with contextlib.closing(KeyringDaemon(home)):
        home.catcron("mcp", "add", "web", "--url", site.url("/mcp"))
        assert "catcron mcp login web" in home.catcron("mcp", "test", "web", check=False).stderr

        home.catcron("mcp", "login", "web")

        assert "pictures" in home.catcron("mcp", "test", "web").stdout
        guard.valid.clear()
        assert "pictures" in home.catcron("mcp", "test", "web").stdout
        assert guard.grants == ["authorization_code", "refresh_token"]
        home.catcron("mcp", "remove", "web")
        assert list(home.state.rglob("[0-9a-f]" * 64)) == []  # Each entry has such a mark.
        configure(home, "web", url=site.url("/mcp"), oauth=True)
        assert "catcron mcp login web" in home.catcron("mcp", "test", "web", check=False).stderr
    stored = b"".join(file.read_bytes() for file in home.path.rglob("*") if file.is_file())
    assert b"-of-oauth-" not in stored
