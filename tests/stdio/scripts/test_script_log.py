"""A script's log and values, as the dashboard and the command line read them."""

import subprocess

from tests.support.host import BIN, ctrl_c, userscript

PASSWORD_SETTING = "/* ==UserConfig==\na:\n  token: {title: T, password: true}\n==/UserConfig== */"


def lines(*messages):
    return [{"time": 1, "level": "info", "message": str(message)} for message in messages]


def test_a_log_keeps_its_newest_lines_and_a_flood_lets_another_script_pass(host):
    flooder, other, order = host.install("f", "@background"), host.install("o", "@background"), []
    with host.in_one_write():
        for start in range(0, 30_000, 100):
            last = flooder.begin("script.writeLog", lines=lines(*range(start, start + 100)))
        own = other.begin("script.writeLog", lines=lines("mine"))
        last.add_done_callback(lambda _: order.append("flood"))
        own.add_done_callback(lambda _: order.append("other"))
    last.result(120)
    assert order[0] == "other"
    kept = host.call("script.log", id=flooder.script["id"])
    assert [line["message"] for line in kept] == list(map(str, range(29_000, 30_000)))
    assert host.call("script.log", id=flooder.script["id"], after=kept[-2]["seq"]) == kept[-1:]
    assert len(host.call("script.log", id=other.script["id"])) == 1


def test_a_password_is_hidden_in_the_log_and_among_the_values(host):
    page = host.install("s", "@background", "@grant GM_setValue", body=PASSWORD_SETTING)
    script_id = page.script["id"]
    host.call("script.configure", id=script_id, changes={"a.token": "hunter22"})
    page.call("gm.setValue", name="copy", value='"Bearer hunter22"')
    page.call("script.writeLog", lines=lines("with hunter22"))
    assert host.call("script.log", id=script_id)[0]["message"] == "with [password]"
    rows = host.call("script.values", id=script_id)["rows"]
    assert rows == [{"name": "a.token"}, {"name": "copy", "value": '"Bearer [password]"'}]
    host.call("script.deleteValue", id=script_id, name="copy")
    assert host.call("script.values", id=script_id)["total"] == 1


def test_watch_prints_new_lines_and_errors_as_text(home, host):
    page = host.install("s", "@background")
    page.call("script.writeLog", lines=lines("from before"))
    file = home.path / "a.user.js"
    file.write_text(userscript("s", "@background"))
    command = [BIN / "catcron", "script", "add", "--watch", "--yes", file]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, env=home.env, text=True, **pipes) as watching:
        try:
            next(line for line in watching.stdout if "Watching" in line)
            page.call("script.writeLog", lines=lines("red \x1b[31m"))
            page.call("script.report", message="TypeError: no (line 7)")
            assert watching.stdout.readline().endswith("info   red \\x1b[31m\n")
            assert watching.stdout.readline().endswith("error  TypeError: no (line 7)\n")
        finally:
            ctrl_c(watching)
    assert "from before" in home.catcron("script", "log", "s").stdout
