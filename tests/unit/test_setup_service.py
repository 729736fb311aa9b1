"""What the login service's files say."""

import os
import plistlib
import shutil
import subprocess
import sys

import pytest

from catcron.setup.installation import SetupError
from catcron.setup.service.systemd import Systemd
from tests.support.host import BIN

pytestmark = pytest.mark.needs("unix")

AWKWARD_HOME = '/tmp/状態 100%h $HOME "x" \\\nExecStartPre=/bin/false'


def install_under(folder, monkeypatch):
    folder.mkdir()
    (folder / "catcron").symlink_to(BIN / "catcron")
    monkeypatch.setattr(sys, "executable", str(folder / "python"))


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_systemd_reads_awkward_paths_as_they_were_meant(tmp_path, monkeypatch):
    install_under(tmp_path / "山田 50%u $USER", monkeypatch)
    monkeypatch.setenv("CATCRON_HOME", AWKWARD_HOME)
    unit = tmp_path / "catcron.service"
    unit.write_bytes(Systemd().definition())

    def verify(**variables):
        return subprocess.run(
            ["systemd-analyze", "--user", "verify", unit],
            env=os.environ | {"XDG_RUNTIME_DIR": str(tmp_path), **variables},
            capture_output=True,
            text=True,
        )

    checked = verify()
    assert (checked.returncode, checked.stderr) == (0, "")
    as_parsed = verify(SYSTEMD_LOG_LEVEL="debug").stdout
    assert f"Environment: CATCRON_HOME={AWKWARD_HOME}\n" in as_parsed
    assert "-> ExecStartPre" not in as_parsed


def test_a_path_that_systemd_would_refuse_is_named(tmp_path, monkeypatch):
    install_under(tmp_path / "o'brien", monkeypatch)
    with pytest.raises(SetupError, match=r"o'brien.*quote"):
        Systemd().definition()


def test_the_launchd_agent_serves_from_the_same_home_and_holds_no_key(monkeypatch):
    from catcron.setup.service.launchd import Launchd  # Which Windows cannot import.

    monkeypatch.setenv("CATCRON_HOME", "/tmp/<a> & 状態")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-secret")
    agent = plistlib.loads(Launchd().definition())
    assert agent["ProgramArguments"] == [str(BIN / "catcron"), "serve"]
    assert agent["EnvironmentVariables"] == {"CATCRON_HOME": "/tmp/<a> & 状態"}
