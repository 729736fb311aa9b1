"""`catcron script`."""

import json
import os
import subprocess

import pytest

from tests.support.host import BIN, ctrl_c, until, userscript

MATCH = "@match https://a.example/*"


def save(home, *header, name="見張り"):
    file = home.path / "a.user.js"
    file.write_text(userscript(name, MATCH, *header))
    return file


def installed(host, field):
    return [script[field] for script in host.call("script.list")]


def test_add_prints_warnings_and_the_header_but_never_the_token(home, host):
    save(home, "@grant GM_audio")
    done = home.catcron("script", "add", "a.user.js", "--json", cwd=home.path)
    script = json.loads(done.stdout)
    assert (script["name"], script["origin"]) == ("見張り", str(home.path / "a.user.js"))
    assert "token" not in script
    assert "GM_audio" in done.stderr


def test_json_is_utf_8_in_any_locale(home, host):
    home.env |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = home.catcron("script", "add", save(home, name="café"), "--json")
    assert json.loads(done.stdout)["name"] == "café"


def test_an_update_that_asks_for_more_needs_yes_when_there_is_no_terminal(home, host):
    home.catcron("script", "add", save(home))
    file = save(home, "@grant CAT.agent.dom", "@connect bank.example")

    refused = home.catcron("script", "add", file, check=False, input="y\n")

    assert refused.returncode == 1
    assert all(word in refused.stderr for word in ("CAT.agent.dom", "bank.example", "--yes"))
    assert installed(host, "grants") == [[]]
    home.catcron("script", "add", file, "--yes")
    assert installed(host, "grants") == [["CAT.agent.dom"]]


@pytest.mark.needs("terminal")
def test_in_a_terminal_an_update_from_another_source_is_asked_about(home, host, site):
    host.install("見張り", MATCH)
    site.pages["/a.user.js"] = userscript("見張り", MATCH, "@version 2")
    keyboard, terminal = os.openpty()
    for answer, version in [(b"n\n", ""), (b"y\n", "2")]:
        os.write(keyboard, answer)
        done = home.catcron("script", "add", site.url("/a.user.js"), stdin=terminal, check=False)
        assert f"comes from {site.url('/a.user.js')}" in done.stderr
        assert installed(host, "version") == [version]
    os.close(keyboard)
    os.close(terminal)


def test_a_file_that_is_not_utf8_is_refused_by_name(home):
    file = home.path / "sjis.user.js"
    file.write_bytes(userscript("見張り", MATCH).encode("shift_jis"))
    done = home.catcron("script", "add", file, check=False)
    assert done.returncode == 1
    assert "sjis.user.js is not UTF-8" in done.stderr


def test_watch_installs_each_save_and_outlives_a_broken_one(home, host):
    file = save(home)
    command = [BIN / "catcron", "script", "add", "--watch", file]
    with subprocess.Popen(command, env=home.env, stderr=subprocess.PIPE, text=True) as watching:
        try:
            assert "Watching" in watching.stderr.readline()
            file.write_text("no header")
            assert "UserScript" in watching.stderr.readline()
            save(home, "@version 2")
            until(lambda: installed(host, "version") == ["2"])
        finally:
            ctrl_c(watching)
        assert "Traceback" not in watching.stderr.read()


def test_a_script_is_listed_with_its_errors_then_switched_and_removed(home, host):
    page = host.install("見張り", MATCH, "@grant GM_audio")
    page.call("script.report", message="TypeError: x is not a function")
    listed = home.catcron("script", "list").stdout
    assert "GM_audio" in listed
    assert "TypeError: x is not a function" in listed

    home.catcron("script", "disable", "見張り")
    assert installed(host, "enabled") == [False]
    home.catcron("script", "enable", page.script["id"][:4])
    assert installed(host, "enabled") == [True]
    assert home.catcron("script", "remove", "", check=False).returncode == 1
    home.catcron("script", "remove", "見張り")
    assert installed(host, "id") == []
