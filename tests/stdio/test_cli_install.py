"""`catcron install`, `uninstall`, `service` and install.sh."""

import contextlib
import json
import os
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import catcron
from tests.support.host import BIN, ROOT
from tests.support.keyring_daemon import KeyringDaemon


def files_under(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())


def test_the_manifest_names_a_host_that_answers_with_no_path_in_an_awkward_home(home):
    user = home.path / "山田 太郎"
    (user / ".config/mozilla").mkdir(parents=True)
    home.env |= {
        "PATH": "",
        "XDG_CONFIG_HOME": str(user / ".config"),
        "CATCRON_HOME": str(user / "s"),
    }
    home.catcron("install")

    manifest = json.loads(
        (home.path / ".mozilla/native-messaging-hosts/catcron.host.json").read_text()
    )
    hello = b'{"jsonrpc": "2.0", "id": 1, "method": "hello"}'
    framed = struct.pack("=I", len(hello)) + hello
    done = subprocess.run([manifest["path"]], env=home.env, input=framed, capture_output=True)
    assert json.loads(done.stdout[4:])["result"]["protocol"] == 1


def test_install_replaces_the_engine_of_another_installation_and_keeps_its_own(home, tmp_path):
    shutil.copytree(Path(catcron.__file__).parent, tmp_path / "older/catcron")
    home.env["PYTHONPATH"] = str(tmp_path / "older")
    older = home.host().call("hello")
    del home.env["PYTHONPATH"]
    assert "another installation" in home.catcron("doctor", check=False).stdout

    home.catcron("install")
    current = home.host().call("hello")
    assert current["build"] != older["build"]
    home.catcron("install")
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
    home.catcron("install")
    home.catcron("install", "--user-data-dir", "profile", cwd=home.path)
    assert "profile/NativeMessagingHosts/catcron.host.json" in files_under(home.path)
    unit = home.path / ".config/systemd/user/catcron.service"
    unit.parent.mkdir(parents=True)
    unit.touch()

    home.catcron("uninstall")
    left = files_under(home.path)
    assert [name for name in left if name.endswith((".json", ".js", ".service", ".sock"))] == []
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


def test_a_service_that_cannot_start_is_explained_and_not_left_half_installed(home):
    home.env["PATH"] = ""
    done = home.catcron("service", "install", check=False)
    assert done.returncode == 1
    assert "catcron serve" in done.stderr
    status = home.catcron("service", "status", "--json", check=False)
    assert (status.returncode, json.loads(status.stdout)["installed"]) == (1, False)


def test_install_sh_says_which_python_it_needs_before_it_makes_anything(home):
    env = home.env | {"PYTHON": shutil.which("false")}
    done = subprocess.run([ROOT / "install.sh"], env=env, capture_output=True, text=True)
    assert done.returncode == 1
    assert "Python 3.11" in done.stderr
    assert list(home.path.iterdir()) == []
