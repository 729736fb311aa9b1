"""Finding browsers, and what each is given."""

import json
import shutil
import sys
import zipfile

import pytest

from catcron.setup import extension, registration
from catcron.setup.browsers import known_browsers
from catcron.setup.doctor.browser_side import check_browsers
from catcron.setup.installation import SetupError
from tests.support.abilities import WINDOWS
from tests.support.host import BIN, EXE


@pytest.fixture
def user(tmp_path, monkeypatch):
    """A home with no browser in it or on PATH."""
    folder = tmp_path / ("山田 '太郎' $host" if WINDOWS else '山田 "太郎" $host')
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("PATH", "")
    if WINDOWS:
        for name in ("USERPROFILE", "LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"):
            monkeypatch.setenv(name, str(folder))
    else:
        monkeypatch.setattr(sys, "platform", "linux")
        # The programs that macOS keeps at fixed paths.
        which = shutil.which
        monkeypatch.setattr(shutil, "which", lambda name: None if "/" in name else which(name))
    return folder


def files_in_use(user):
    return [str(place.file.parent.relative_to(user)) for place in registration.places_in_use()]


def test_with_no_browser_there_is_nowhere_to_register(user):
    assert files_in_use(user) == []


@pytest.mark.needs("unix")
def test_firefox_profiles_under_config_still_get_the_manifest_under_dot_mozilla(user):
    (user / ".config/mozilla").mkdir(parents=True)
    assert files_in_use(user) == [".mozilla/native-messaging-hosts"]


@pytest.mark.needs("unix")
def test_chromium_is_looked_for_under_xdg_config_home(user, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(user / "xdg"))
    (user / "xdg/vivaldi").mkdir(parents=True)
    assert files_in_use(user) == ["xdg/vivaldi/NativeMessagingHosts"]


@pytest.mark.needs("unix")
def test_brave_on_macos_also_reads_chromes_folder(user, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    support = "Library/Application Support"
    (user / support / "BraveSoftware/Brave-Browser").mkdir(parents=True)
    assert files_in_use(user) == [
        f"{support}/Google/Chrome/NativeMessagingHosts",
        f"{support}/BraveSoftware/Brave-Browser/NativeMessagingHosts",
    ]


@pytest.mark.needs("unix")
def test_a_snap_is_not_taken_for_a_browser_that_can_start_the_host(user, monkeypatch):
    (user / "bin").mkdir(parents=True)
    (user / "bin/snap").touch(0o755)
    (user / "bin/chromium").symlink_to("snap")
    monkeypatch.setenv("PATH", str(user / "bin"))
    assert [browser.name for browser in known_browsers() if browser.command()] == []


@pytest.mark.needs("unix")
def test_a_script_that_starts_a_snap_is_passed_over_for_a_browser_that_works(user, monkeypatch):
    (user / "bin").mkdir(parents=True)
    for name, target in [("chromium-browser", "/snap/bin/chromium"), ("brave", "/opt/brave")]:
        (user / "bin" / name).touch(0o755)
        (user / "bin" / name).write_text(f'#!/bin/sh\nexec {target} "$@"\n')
    monkeypatch.setenv("PATH", str(user / "bin"))
    assert [browser.name for browser in known_browsers() if browser.command()] == ["Brave"]


def test_a_store_s_id_is_admitted_however_it_was_copied_and_anything_else_is_refused(user):
    for typed in (
        "a" * 32,
        f" chrome-extension://{'A' * 32}/ ",
        extension.extension_id("chromium"),
    ):
        registration.allow_extension(typed)
    with pytest.raises(SetupError, match="32 letters"):
        registration.allow_extension("*")
    origins = json.loads(registration.manifest_text("chromium"))["allowed_origins"]
    assert origins[1:] == [f"chrome-extension://{'a' * 32}/"]


def test_doctor_knows_the_python_of_the_microsoft_store(user, monkeypatch):
    store = r"C:\Program Files\WindowsApps\PythonSoftwareFoundation.Python.3.13_x64__qbz5n2kfra8p0"
    monkeypatch.setattr(sys, "base_prefix", store)
    (failure,) = [found for found in check_browsers() if found.status == "failure"]
    assert "Microsoft Store" in failure.message
    assert "uv tool install" in failure.cure


def test_each_family_is_told_the_real_host_and_its_own_extension(user):
    chromium, firefox = (json.loads(registration.manifest_text(f)) for f in ("chromium", "firefox"))
    assert chromium["path"] == firefox["path"] == str(BIN / f"catcron-host{EXE}")
    # Users' browsers know the extension by these, so they can never change.
    assert chromium["allowed_origins"] == ["chrome-extension://mbooabbgcphgldejefkfnnmbdpblfofo/"]
    assert firefox["allowed_extensions"] == ["catcron@catcron.invalid"]


def test_the_firefox_folder_has_the_overlay_merged_in(user):
    manifest = json.loads((extension.unpack("firefox") / "manifest.json").read_bytes())
    assert manifest["background"] == {"type": "module", "scripts": ["background/main.js"]}
    assert not {"key", "sandbox"} & manifest.keys()


def test_unpacking_again_mends_the_folder_in_place(user):
    folder = extension.unpack("chromium")
    (folder / "background/main.js").write_text("from an older release")
    (folder / "dropped.js").write_text("")
    assert extension.stale_files("chromium") == ["background/main.js", "dropped.js"]

    assert extension.unpack("chromium") == folder
    assert extension.stale_files("chromium") == []


def test_a_store_zip_has_the_whole_extension_and_no_key(user, tmp_path):
    extension.pack("chromium", tmp_path / "store.zip")
    folder = extension.unpack("chromium")
    with zipfile.ZipFile(tmp_path / "store.zip") as archive:
        assert "key" not in json.loads(archive.read("manifest.json"))
        files = {
            path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()
        }
        assert set(archive.namelist()) == files
    assert "key" in json.loads((folder / "manifest.json").read_bytes())
