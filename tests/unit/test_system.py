"""Files and clocks, as each system has them."""

import logging.handlers
import subprocess
import threading
import zipfile
from datetime import datetime

import pytest

from catcron.protocol.errors import CatcronError
from catcron.protocol.skills import AddSkill, SkillSource
from catcron.setup import windows_registry
from catcron.skills.install import add_skill
from catcron.store import tally
from catcron.store.workspace import Workspace
from catcron.system import clocks, paths
from catcron.system.commands import split_command
from catcron.system.files import rotate_log, write_atomically
from tests.support.abilities import WINE

SKILL = "---\nname: tea\ndescription: How to brew.\n---\nWarm the pot."
UNFIT_NAMES = ["NUL", "a/con.txt", "COM1 .md", "a.md:hidden", "a/D:x.md", "a.", ".. /b", "why?"]


def test_a_file_is_replaced_though_someone_is_reading_it(tmp_path):
    file = tmp_path / "settings.toml"
    file.write_bytes(b"old")
    with file.open("rb") as reader:
        threading.Timer(0.1, reader.close).start()
        write_atomically(file, b"new\n")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"new\n"]


def test_a_log_rotates_though_someone_holds_it_open(tmp_path):
    log = tmp_path / "log"
    handler = logging.handlers.RotatingFileHandler(log, maxBytes=10, backupCount=2)
    handler.rotator = rotate_log
    with log.open("rb"):
        for line in ("first", "second"):
            handler.emit(logging.makeLogRecord({"msg": line}))
    handler.close()
    assert ((tmp_path / "log.1").read_text(), log.read_text()) == ("first\n", "second\n")


@pytest.mark.skipif(WINE, reason="wine cannot give the real path of a file with so long a name")
def test_a_script_s_folder_takes_paths_of_over_260_characters(tmp_path):
    folder, path = Workspace(tmp_path / "user", 1), "/".join(["d" * 100] * 4)
    folder.write(path, b"deep")
    assert folder.read(path) == b"deep"
    folder.erase()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.needs("windows")
@pytest.mark.parametrize("name", UNFIT_NAMES)
def test_no_name_reaches_a_device_a_stream_or_another_drive(tmp_path, name):
    with pytest.raises(CatcronError, match="Windows"):
        Workspace(tmp_path / "user", 1).write(name, b"x")
    with zipfile.ZipFile(tmp_path / "tea.zip", "w") as archive:
        archive.writestr("SKILL.md", SKILL)
        archive.writestr(name, "x")
    with pytest.raises(CatcronError, match="Windows"):
        add_skill(AddSkill(SkillSource(path=str(tmp_path / "tea.zip"))), None)
    assert [each.name for each in tmp_path.iterdir()] == ["tea.zip"]


@pytest.mark.needs("junctions")
def test_a_junction_is_not_followed(tmp_path):
    root, outside = tmp_path / "user", tmp_path / "outside"
    write_atomically(root / "SKILL.md", SKILL.encode())
    write_atomically(outside / "diary.md", b"private")
    subprocess.run(["cmd", "/c", "mklink", "/j", root / "door", outside], check=True)

    with pytest.raises(CatcronError, match="leads out"):
        Workspace(root, 1).read("door/diary.md")
    assert [entry.name for entry in Workspace(root, 1).entries("")] == ["SKILL.md"]
    assert tally.measure(root) == (len(SKILL), 2)
    assert add_skill(AddSkill(SkillSource(path=str(root))), None).warnings == [
        "links were left out: door"
    ]


@pytest.mark.needs("windows")
def test_a_change_of_the_zone_in_windows_settings_is_followed(monkeypatch, request):
    """The machine's key is stood in for by one of the test's own."""
    import winreg

    request.addfinalizer(clocks.reload_zone)
    open_key, own = winreg.OpenKey, windows_registry.shown("zone").removeprefix("HKCU\\")

    def redirected(root, path, *rest):
        if path.endswith("TimeZoneInformation"):
            root, path = winreg.HKEY_CURRENT_USER, own
        return open_key(root, path, *rest)

    stamps, offsets = set(), []
    with monkeypatch.context() as patch:
        patch.delenv("TZ", raising=False)
        patch.setattr(winreg, "OpenKey", redirected)
        for name in ("Tokyo Standard Time", "W. Europe Standard Time"):
            windows_registry.write("zone", name, "TimeZoneKeyName")
            stamps.add(clocks.reload_zone())
            offsets.append(f"{datetime(2027, 7, 1, tzinfo=clocks.local_zone()):%z}")
    assert (len(stamps), offsets) == (2, ["+0900", "+0200"])


@pytest.mark.needs("windows")
def test_a_command_keeps_its_backslashes():
    words = split_command(r""""C:\Program Files\node.exe" C:\Users\O'Brien\a.js #1""")
    assert words == [r"C:\Program Files\node.exe", r"C:\Users\O'Brien\a.js", "#1"]


@pytest.mark.needs("linux")
def test_a_relative_xdg_folder_is_ignored(monkeypatch):
    usual = paths.home()
    monkeypatch.setenv("XDG_DATA_HOME", "data")
    assert paths.home() == usual
