"""`catcron doctor`, with faults planted for it."""

import contextlib
import json
import os
import sqlite3

import pytest

from tests.support.abilities import WINDOWS
from tests.support.host import until
from tests.support.login_service import service_file
from tests.support.site import Reply


def examine(home):
    """The exit status, and each failure by its subject."""
    done = home.catcron("doctor", "--json", check=False)
    findings = json.loads(done.stdout)
    assert all(finding["cure"] for finding in findings if finding["status"] != "ok")
    failures = {found["subject"]: found for found in findings if found["status"] == "failure"}
    return done.returncode, failures


@pytest.mark.needs("linux")
def test_each_broken_manifest_is_named_and_the_cure_works(home):
    home.env["PATH"] = ""
    folders = {
        "Chromium": "chromium",
        "Chrome": "google-chrome",
        "Edge": "microsoft-edge",
        "Brave": "BraveSoftware/Brave-Browser",
        "Vivaldi": "vivaldi",
    }
    for folder in (*folders.values(), "mozilla"):
        (home.path / ".config" / folder).mkdir(parents=True)
    home.catcron("install", "--no-service")
    files = {
        name: home.path / ".config" / folder / "NativeMessagingHosts/catcron.host.json"
        for name, folder in folders.items()
    }
    good = json.loads(files["Chromium"].read_text())
    (home.path / "plain-file").touch()
    files["Chromium"].write_text(json.dumps(good | {"path": "/gone/catcron-host"}))
    files["Chrome"].write_text(json.dumps(good | {"path": str(home.path / "plain-file")}))
    files["Edge"].write_text(json.dumps(good | {"allowed_origins": []}))
    files["Brave"].write_text("{")
    files["Vivaldi"].unlink()
    (home.state / "catcron-extension-firefox/background/main.js").write_text("older")

    status, failures = examine(home)

    expected = {
        "Chromium": "/gone/catcron-host, which does not exist",
        "Chrome": "not executable",
        "Edge": "wrong `allowed_origins`",
        "Brave": "not valid JSON",
        "Vivaldi": "is missing",
        "extension": "differs from this release",
    }
    assert (status, failures.keys()) == (1, expected.keys())
    for subject, words in expected.items():
        assert words in failures[subject]["message"]
        assert "`catcron install`" in failures[subject]["cure"]
    home.catcron("install", "--no-service")
    assert examine(home) == (0, {})


def test_bad_settings_a_missing_key_and_a_stale_service_are_named(home, host):
    home.env["PATH"] = ""
    host.create(mode="internal")
    (home.state / "settings.toml").write_text('daily_token_limit = "lots"')
    unit = service_file(home)
    unit.parent.mkdir(parents=True)
    unit.write_text("[Service]\nExecStart=/gone/catcron serve\n")

    _, failures = examine(home)

    assert failures.keys() == {"settings", "key", "service"}
    assert "daily_token_limit" in failures["settings"]["message"]
    assert "`catcron key set`" in failures["key"]["cure"]
    assert "`catcron service install`" in failures["service"]["cure"]


def test_a_damaged_database_and_sandboxed_browsers_are_named(home):
    home.state.mkdir()
    (home.state / "catcron.db").write_text("not a database " * 100)
    for folder in ("snap/firefox", ".var/app/org.chromium.Chromium"):
        (home.path / folder).mkdir(parents=True)

    said = home.catcron("doctor", check=False).stdout

    assert f"FAIL  database: {home.state / 'catcron.db'} is damaged" in said
    assert "Firefox: its Snap edition" in said
    assert "Chromium: its Flatpak edition" in said


def test_damage_in_a_database_too_large_to_check_at_each_start_is_found(home):
    with contextlib.closing(home.host()) as host:
        for number in range(60):
            host.create(str(number), prompt="x" * 200_000, crontab="@manual")
    home.catcron("stop")
    with contextlib.closing(sqlite3.connect(home.state / "catcron.db")) as sql, sql:
        sql.execute("CREATE TABLE padding AS SELECT zeroblob(1000000)")
    with (home.state / "catcron.db").open("r+b") as file:
        file.seek(-500_000, os.SEEK_END)
        file.write(b"\xff" * 20_000)

    assert len(home.host().call("task.list")) == 60
    assert "catcron.db is damaged" in home.catcron("doctor", check=False).stdout


def test_a_host_that_cannot_start_is_quoted(home):
    home.state.write_text("a file where the folder should be")
    _, failures = examine(home)
    assert (home.state.name if WINDOWS else "Not a directory") in failures["host"]["message"]


def test_a_missing_keyring_has_one_cure(home):
    findings = json.loads(home.catcron("doctor", "--json", check=False).stdout)
    (keyring,) = (found for found in findings if found["subject"] == "keyring")
    assert keyring["message"] == "no system keyring is available"
    assert keyring["cure"] == (
        "Start one, such as gnome-keyring, or set ANTHROPIC_API_KEY where the engine starts, "
        "and then run `catcron stop`."
    )


def test_a_channel_whose_messages_are_held_up_is_named(home, host, site):
    site.pages["/hook"] = Reply(status=503)
    host.call("channel.add", name="phone", url=f"json://127.0.0.1:{site.port}/hook", inFile=True)
    host.call("channel.add", name="notes", folder="~/Notes")
    host.run(host.create(mode="notice", prompt="Tea", notify=False, deliver=["phone", "notes"]))
    until(lambda: "error" in host.call("channel.list")[0])

    findings = json.loads(home.catcron("doctor", "--json", check=False).stdout)

    phone, notes = (found for found in findings if found["subject"] == "channels")
    assert (phone["status"], notes["status"]) == ("warning", "ok")
    assert "503" in phone["message"]
    assert "`catcron channel test phone`" in phone["cure"]
