"""Scripts' and skills' passwords in a real keyring."""

import contextlib
import json
import queue
import subprocess
import sys

import pytest

from tests.support.host import Refused, until
from tests.support.keyring_daemon import KeyringDaemon
from tests.support.model import say
from tests.support.releases import Release

GRANTS = ("@background", "@grant GM_getValue", "@grant GM_setValue", "@grant CAT.agent.task")
CONFIG = "/* ==UserConfig==\naccount:\n  token: {title: Token, password: true}\n==/UserConfig== */"
KEY = "account.token"


@pytest.fixture
def daemon(home):
    with contextlib.closing(KeyringDaemon(home)) as daemon:
        yield daemon


def marked(home):
    return [mark.read_text() for mark in home.state.glob("saved-keys/*")]


def in_keyring(home, entries):
    code = "import keyring, sys; print([keyring.get_password('catcron', e) for e in sys.argv[1:]])"
    return subprocess.check_output([sys.executable, "-c", code, *entries], env=home.env, text=True)


def is_on_disk(home, text):
    return any(text.encode() in file.read_bytes() for file in home.state.glob("catcron.db*"))


def restarted(home, page):
    home.catcron("stop")
    return page.elsewhere("page", home.host())


def test_a_password_s_whole_life(home, daemon):
    host = home.host()
    page = host.install("s", *GRANTS, body=CONFIG)
    host.call("script.configure", id=page.script["id"], changes={KEY: "first-secret"})
    entries = marked(home)
    assert "first-secret" in in_keyring(home, entries)
    assert not is_on_disk(home, "first-secret")

    page.call("gm.setValue", name=KEY, value='"second-secret"')
    until(lambda: not is_on_disk(home, "second-secret"))
    assert "secret" not in in_keyring(home, entries)
    entries += marked(home)
    page.call("gm.setValue", name="copy", value='"Bearer second-secret"')
    page.create("holds it", mode="notice", prompt="second-secret")

    page = restarted(home, page)
    page.call("script.report", message="said second-secret")
    assert page.host.call("script.log", id=page.script["id"])[-1]["message"] == "said [password]"
    assert page.call("gm.values")[KEY] == '"second-secret"'
    exported = home.catcron("export", "--all")
    assert "second-secret" not in exported.stdout + json.dumps(
        page.host.call("data.export", all=True)
    )
    assert all(name in exported.stderr for name in (KEY, "“copy”", "holds it"))

    page.host.install("s", *GRANTS, "@storageName moved", body=CONFIG)
    assert page.call("gm.values")[KEY] == '"second-secret"'
    page.host.call("script.remove", id=page.script["id"])
    until(lambda: not marked(home))
    assert "secret" not in in_keyring(home, entries)


def test_a_locked_keyring_holds_up_only_the_script_that_needs_it(home, daemon):
    host = home.host()
    page, other = (host.install(name, *GRANTS, body=CONFIG) for name in ("s", "other"))
    script_id = page.script["id"]
    host.call("script.configure", id=script_id, changes={KEY: "first-secret"})
    page.create("holds it", mode="notice", prompt="first-secret")
    daemon.lock()

    page = restarted(home, page)
    assert other.elsewhere("page", page.host).call("gm.values") == {}
    for method, params in (("gm.values", {}), ("script.report", {"message": "first-secret"})):
        with pytest.raises(Refused, match="passwords cannot be read: the system keyring"):
            page.call(method, **params)
    (line,) = page.host.call("script.log", id=script_id)
    assert "passwords cannot be read" in line["message"]
    assert page.host.call("script.config", id=script_id)[0]["isSet"]
    exported = home.catcron("export", "--all")
    assert "first-secret" not in exported.stdout
    assert "unlock the keyring" in exported.stderr

    page.host.call("script.configure", id=script_id, changes={KEY: "typed-again"})
    assert page.call("gm.values") == {KEY: '"typed-again"'}


@pytest.mark.parametrize("kind", ["reminder", "watch", "model", "listener"])
def test_a_run_does_not_start_while_its_script_s_passwords_are_locked(
    home, daemon, model, site, kind
):
    host, inbox = home.host(), home.path / "inbox"
    inbox.mkdir()
    host.call("settings.set", changes={"allow_private_hosts": ["127.0.0.1"]})
    host.call("channel.add", name="inbox", folder=str(inbox))
    page = host.install("s", *GRANTS, body=CONFIG)
    host.call("script.configure", id=page.script["id"], changes={KEY: "first-secret"})
    options = {
        "reminder": {"mode": "notice", "prompt": "first-secret"},
        "watch": {"mode": "notice", "watch": {"url": site.url()}},
        "model": {"mode": "internal", "prompt": "Say it."},
        "listener": {"mode": "event"},
    }
    task = page.create(deliver=["inbox"], **options[kind])
    if kind == "watch":
        host.run(task)
    site.pages["/"] = "<p>first-secret"
    model.script(say("first-secret"))
    daemon.lock()

    page = restarted(home, page)
    if kind == "listener":  # A page that has outlived the engine still knows the password.
        page.call("task.addListener", id=task["id"])
    ended = page.host.begin("task.run", id=task["id"])
    while not ended.done():
        with contextlib.suppress(queue.Empty):
            page.host.reply(page.host.inbox.get(timeout=0.05), "first-secret")

    run = ended.result()
    (note,) = until(lambda: list(inbox.rglob("*.md")))
    stored = json.dumps(page.host.call("run.get", id=run["id"]))
    assert "first-secret" not in stored + note.read_text()
    assert (run["status"], run["reason"]["code"]) == ("error", "passwordsUnread")
    assert "the system keyring" in run["error"]


def test_a_run_that_is_due_as_the_engine_starts_waits_for_the_passwords(home, daemon):
    host = home.host()
    page = host.install("s", *GRANTS, body=CONFIG)
    host.call("script.configure", id=page.script["id"], changes={KEY: "first-secret"})
    task = page.create(mode="notice", prompt="It is first-secret")

    run = restarted(home, page).call("task.run", id=task["id"])
    assert (run["status"], run["result"]) == ("success", "It is [password]")


def test_a_conversation_fails_while_its_script_s_passwords_are_locked(home, daemon, model):
    host = home.host()
    page = host.install("s", *GRANTS, "@grant CAT.agent.conversation", body=CONFIG)
    host.call("script.configure", id=page.script["id"], changes={KEY: "first-secret"})
    chat = page.call("conversation.create")
    model.script(say("Hello."))
    daemon.lock()

    turn = restarted(home, page).call("conversation.chat", id=chat["id"], turnId="t", text="Hi")
    assert model.requests == []
    assert turn["failure"]["reason"]["code"] == "passwordsUnread"


def test_the_second_release_s_passwords_move_there_and_go_with_a_purge(home, daemon, site):
    release = Release("second-release")
    passwords = ("script-password-1", "skill-password-1")
    with release.opened(home, site) as host:
        until(lambda: not any(is_on_disk(home, each) for each in passwords))
        assert not is_on_disk(home, "address-password-1")
        assert release.page(host, "Digest").call("gm.values") == release.answers["values"]
        assert "user name or password" in host.run(release.tasks["Private page"])["error"]
    entries = marked(home)
    assert all(each in in_keyring(home, entries) for each in passwords)
    home.catcron("uninstall", "--purge")
    assert "password" not in in_keyring(home, entries)
