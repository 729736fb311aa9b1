"""Moving in from another manager's backup, and hearing of scripts' updates."""

import base64
import contextlib
import json

import pytest

from tests.support.backups import script_files, write_zip
from tests.support.host import Refused, userscript
from tests.support.keyring_daemon import KeyringDaemon
from tests.support.model import say
from tests.support.model_chat import ScriptedChat

DAILY = ("@crontab * * once * *", "@grant GM_getValue")
CONFIG = "/* ==UserConfig==\nme:\n  token: {password: true}\n==/UserConfig== */"


def test_a_backup_is_shown_first_and_moves_in_with_its_keys_in_the_keyring(home, site, tmp_path):
    with contextlib.closing(KeyringDaemon(home)), contextlib.closing(ScriptedChat()) as chat:
        model = {"id": "m1", "name": "Mine", "provider": "openai", "model": "big"}
        model |= {"apiBaseUrl": f"{chat.url}/v1", "apiKey": "sk-from-the-backup"}
        task = {"id": "task-0001", "name": "Digest", "crontab": "0 9 * * *", "mode": "internal"}
        agent = {
            "models": [model, {"id": "x", "name": "Odd", "provider": "other"}],
            "defaultModelId": "m1",
            "mcp": [
                {"name": "My notes", "url": site.url("/mcp"), "apiKey": "mcp-from-the-backup"},
                {"name": "Shell", "command": ["sh"]},
            ],
            "tasks": [
                task | {"prompt": "Sum up.", "modelId": "m1", "lastruntime": 5},
                task
                | {"id": "../..", "name": "Own", "mode": "event", "sourceScriptUuid": "uuid-a"},
                task | {"name": "Orphan", "mode": "event", "sourceScriptUuid": "uuid-gone"},
            ],
        }
        values = {"me.token": "pw-from-the-backup", "n": 1.5, "list": [True]}
        file = write_zip(
            tmp_path / "backup.zip",
            script_files("a", userscript("a", *DAILY, "@grant GM_cookie", body=CONFIG), values),
            script_files(
                "b",
                userscript("b", *DAILY, "@connect old.example"),
                enabled=False,
                selfMeta={"connect": ["new.example"]},
            ),
            script_files("dark", userscript("dark", "@match *://*/*")),
            script_files("bad", userscript("bad", "@crontab never")),
            {
                "s.user.sub.js": "",
                "scriptcat-config.json": json.dumps({"version": 1, "agent": agent}),
            },
        )
        host, asked = home.host(), home.catcron("import", file, check=False)
        for words in ("GM_cookie", chat.url, "Sum up.", "--yes"):
            assert words in asked.stderr
        left_out = [
            line.split("“")[1].split("”")[0]
            for line in asked.stderr.splitlines()
            if "Left out" in line
        ]
        assert left_out == ["dark", "bad", "s", "Odd", "Shell", "Orphan"]
        assert host.call("script.list") == []

        assert "scripts: 2, tasks: 2" in home.catcron("import", file, "--yes").stdout

        a, b = host.call("script.list")
        assert (a["withheld"], b["enabled"], b["connects"]) == ([], False, ["new.example"])
        assert [it["name"] for it in host.call("mcp.list")] == ["My-notes"]
        chat.script(say("Done."))
        assert host.run(host.call("task.get", id="task-0001"))["result"] == "Done."
        assert chat.headers[0]["authorization"] == "Bearer sk-from-the-backup"
        home.catcron("mcp", "test", "My-notes", check=False)
        assert site.visits[0].headers["authorization"] == "Bearer mcp-from-the-backup"
        assert "scripts: 0, tasks: 0" in home.catcron("import", file, "--yes").stdout
        home.catcron("stop")
    stored = b"".join(each.read_bytes() for each in home.state.rglob("*") if each.is_file())
    assert b"from-the-backup" not in stored


def test_violentmonkeys_values_and_state_come_and_a_library_is_fetched(host, site, tmp_path):
    site.pages["/lib.js"] = "var lib = 1;"
    source = userscript("A-b", *DAILY, "@namespace x/y", f"@require {site.url('/lib.js')}")
    state = {
        "scripts": {"A-b": {"config": {"enabled": 0}, "custom": {}}},
        "values": {"x-2fy-0aA-2db-0a": {"k": "sv"}, "other-0aA-2db-0a": {"k": "sno"}},
    }
    file = write_zip(
        tmp_path / "vm.zip", {"A-b.user.js": source, "violentmonkey": json.dumps(state)}
    )
    zipped = base64.b64encode(file.read_bytes()).decode()
    (shown,) = host.call("data.review", zip=zipped)["scripts"]
    assert (shown["downloads"], shown["enabled"], site.visits) == ([site.url("/lib.js")], False, [])

    assert host.call("data.import", zip=zipped)["values"] == 1

    assert [it["value"] for it in host.call("data.export", all=True)["values"]] == ['"v"']


def test_a_backup_that_fails_anywhere_adds_nothing(host, site, tmp_path):
    good = script_files("a", userscript("a", *DAILY))
    lacking = script_files("b", userscript("b", *DAILY, f"@require {site.url('/gone.js')}"))
    cut = tmp_path / "cut.zip"
    cut.write_bytes(write_zip(tmp_path / "whole.zip", good).read_bytes()[:200])
    for file, cause in [
        (write_zip(tmp_path / "1.zip", good, lacking), "gone.js"),
        (write_zip(tmp_path / "2.zip", good, {"scriptcat-config.json": "{"}), "config.json"),
        (write_zip(tmp_path / "3.zip", good, dict.fromkeys(map(str, range(20_000)), "")), "files"),
        (write_zip(tmp_path / "4.zip", {"photo.jpg": ""}), "no userscript"),
        (cut, "cannot be read"),
    ]:
        with pytest.raises(Refused, match=cause):
            host.call("data.import", path=str(file))
    assert host.call("script.list") == host.call("task.list") == []


def test_a_newer_version_is_shown_and_not_installed(home, host, site):
    def publish(version):
        site.pages["/s.user.js"] = userscript("s", *DAILY, f"@version {version}")

    publish("1.9")
    home.catcron("script", "add", site.url("/s.user.js"))
    for version, newer in [("1.9", None), ("1.10", "1.10"), ("1.2", None), ("2", "2")]:
        publish(version)
        assert host.call("script.checkUpdates") == {}
        (listed,) = host.call("script.list")
        assert (listed["version"], listed.get("newerVersion")) == ("1.9", newer)
    assert "newer version 2" in home.catcron("script", "list").stdout
    home.catcron("script", "add", site.url("/s.user.js"))
    assert "newerVersion" not in host.call("script.list")[0]
