"""Scripts' and skills' passwords in a real keyring."""

import contextlib
import json
import subprocess
import sys

import pytest

from tests.support.host import Refused, until
from tests.support.keyring_daemon import KeyringDaemon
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
