"""`catcron install`, `uninstall`, `service` and install.sh."""

import contextlib
import json
import os
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import pytest

import catcron
from tests.support.abilities import WINDOWS
from tests.support.host import BIN, ROOT, Refused, until
from tests.support.keyring_daemon import KeyringDaemon
from tests.support.login_service import service_file


def files_under(folder):
    return sorted(
        path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir()
    )


@pytest.mark.needs("linux")
def test_the_manifest_names_a_host_that_answers_with_no_path_in_an_awkward_home(home):
    user = home.path / "山田 太郎"
    (user / ".config/mozilla").mkdir(parents=True)
    home.env |= {
        "PATH": "",
        "XDG_CONFIG_HOME": str(user / ".config"),
        "CATCRON_HOME": str(user / "s"),
    }
    home.catcron("install", "--no-service")

    manifest = json.loads(
        (home.path / ".mozilla/native-messaging-hosts/catcron.host.json").read_text()
    )
    hello = b'{"jsonrpc": "2.0", "id": 1, "method": "hello"}'
    framed = struct.pack("=I", len(hello)) + hello
    done = subprocess.run([manifest["path"]], env=home.env, input=framed, capture_output=True)
    assert json.loads(done.stdout[4:])["result"]["protocol"] == 2


def test_install_replaces_the_engine_of_another_installation_and_keeps_its_own(home, tmp_path):
    shutil.copytree(Path(catcron.__file__).parent, tmp_path / "older/catcron")
    home.env["PYTHONPATH"] = str(tmp_path / "older")
    older = home.host().call("hello")
    del home.env["PYTHONPATH"]
    assert "another installation" in home.catcron("doctor", check=False).stdout

    home.catcron("install", "--no-service")
    current = home.host().call("hello")
    assert current["build"] != older["build"]
    home.catcron("install", "--no-service")
    assert home.host().call("hello") == current


def test_uninstall_keeps_the_data_and_purge_keeps_only_what_is_not_catcrons(home, host):
    page = host.install("digest", "@grant CAT.agent.opfs", "@grant CAT.agent.task")
    page.call("opfs.write", path="a/b.md", content="x")
    task = page.create()
    host.call("model.add", id="local", name="qwen")
    others = ["profile/Preferences", "state/files/mine/a", "state/notes.txt", "state/skills/b"]
    for name in others:
        (home.path / name).parent.mkdir(parents=True, exist_ok=True)
        (home.path / name).write_text("mine")
    (home.path / ".config/chromium").mkdir(parents=True)
    home.catcron("install", "--no-service")
    home.catcron("install", "--no-service", "--user-data-dir", "profile", cwd=home.path)
    manifest = "profile/NativeMessagingHosts/catcron.host.json"
    assert ("state/catcron-host-chromium.json" if WINDOWS else manifest) in files_under(home.path)
    unit = service_file(home)
    unit.parent.mkdir(parents=True)
    unit.touch()

    home.catcron("uninstall")
    left = files_under(home.path)
    assert [name for name in left if name.endswith((".json", ".js", unit.name, ".sock"))] == []
    assert home.host().call("task.list") == [task]

    home.catcron("uninstall", "--purge")
    assert files_under(home.path) == others


def test_purge_takes_a_saved_key_out_of_the_keyring_even_with_a_damaged_database(home):
    def stored():
        command = [sys.executable, "-m", "keyring", "get", "catcron", "https://api.anthropic.com"]
        return subprocess.run(command, env=home.env, capture_output=True, text=True).stdout

    with contextlib.closing(KeyringDaemon(home)):
        home.catcron("key", "set", input="sk-secret\n")
        assert stored() == "sk-secret\n"
        home.catcron("stop")
        (home.state / "catcron.db").write_text("not a database " * 100)
        assert home.catcron("uninstall", "--purge").stderr == ""
        assert stored() == ""
    assert not home.state.exists()


@pytest.mark.needs("unix")
def test_uninstall_removes_the_environment_and_link_that_install_sh_made(home):
    environment = home.path / ".local/share/catcron/catcron-venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    command = home.path / "catcron"
    shutil.copy(BIN / "catcron", environment / "bin")
    command.symlink_to(environment / "bin/catcron")
    (environment / "catcron-command").symlink_to(command)

    env = home.env | {"PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([environment / "bin/python", command, "uninstall"], env=env, check=True)

    assert files_under(home.path) == []


@pytest.mark.needs("linux")
def test_a_service_that_cannot_start_is_explained_and_not_left_half_installed(home):
    home.env["PATH"] = ""
    done = home.catcron("service", "install", check=False)
    assert done.returncode == 1
    assert "catcron serve" in done.stderr
    status = home.catcron("service", "status", "--json", check=False)
    assert (status.returncode, json.loads(status.stdout)["installed"]) == (1, False)


@pytest.mark.needs("unix")
def test_install_sh_says_which_python_it_needs_before_it_makes_anything(home):
    env = home.env | {"PYTHON": shutil.which("false")}
    done = subprocess.run([ROOT / "install.sh"], env=env, capture_output=True, text=True)
    assert done.returncode == 1
    assert "Python 3.11" in done.stderr
    assert list(home.path.iterdir()) == []


@pytest.mark.needs("unix")
def test_install_sh_with_no_python_and_no_uv_says_how_to_get_one(home, tmp_path):
    (tmp_path / "dirname").symlink_to(shutil.which("dirname"))
    env = home.env | {"PATH": str(tmp_path)}
    done = subprocess.run([ROOT / "install.sh"], env=env, capture_output=True, text=True)
    assert done.returncode == 1
    assert all(way in done.stderr for way in ("install uv", "python.org", "PYTHON="))
    assert list(home.path.iterdir()) == []


def test_for_an_upgrade_no_browser_can_start_the_host_until_install(home, host):
    def manifests():
        return [path.read_bytes() for path in home.path.rglob("catcron?host*.json")]

    home.env["PATH"] = ""
    (home.path / "profile").mkdir()
    home.catcron(
        "install",
        "--no-service",
        "--user-data-dir",
        home.path / "profile",
        "--extension-id",
        "b" * 32,
    )
    before = manifests()
    assert any(b"b" * 32 in manifest for manifest in before)
    host.call("hello")

    home.catcron("stop", "--for-upgrade")
    until(lambda: not home.processes())
    assert manifests() == []

    home.catcron("install", "--no-service")
    assert set(before) <= set(manifests())


def test_the_host_explains_itself_to_a_person_and_starts_nothing(home):
    done = subprocess.run([BIN / "catcron-host", "--help"], env=home.env, capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")
    assert b"catcron stdio" in done.stderr
    assert not home.state.exists()


def test_the_short_id_that_the_command_line_prints_leads_to_task_resolve(host):
    with pytest.raises(Refused, match=r"task\.resolve"):
        host.call("task.runNow", id=host.create()["id"][:8])
