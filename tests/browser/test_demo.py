"""`catcron demo`, as a newcomer runs it."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
from datetime import UTC, datetime, timedelta

import psutil
import pytest

from tests.support.host import BIN, until


@pytest.fixture
def scratch(home):
    """The demo's TMPDIR. It is short, because Chromium puts a socket in it."""
    with tempfile.TemporaryDirectory() as folder:
        home.env["TMPDIR"] = folder
        yield folder
        for process in processes_using(folder):
            process.kill()


@pytest.fixture
def _needs_chromium():
    if not shutil.which("chromium") and not shutil.which("chromium-browser"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")


def processes_using(folder):
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if folder in " ".join([*process.cmdline(), process.environ().get("TMPDIR", "")]):
                found.append(process)
    return found


def assert_the_stand_in_used_a_tool(said):
    assert said.count("internal run:") == 1
    assert "the stand-in called opfs_write" in said
    assert "not a real model. The tool told me: Saved hello.txt in OPFS (31 bytes)." in said


def assert_nothing_is_left(home, scratch):
    until(lambda: not processes_using(scratch))
    assert os.listdir(scratch) == os.listdir(home.path) == []


@pytest.mark.usefixtures("_needs_chromium")
def test_with_no_display_it_shows_both_modes_and_a_replay(home, scratch):
    said = home.catcron("demo").stdout
    assert said.count("handled in the page") == 3
    assert_the_stand_in_used_a_tool(said)
    assert "  click Renew in Kettle" in said
    assert f"its result: due: {datetime.now(UTC).date() + timedelta(weeks=3)}" in said
    assert "stdio" not in said
    assert_nothing_is_left(home, scratch)


@pytest.mark.usefixtures("_needs_chromium")
def test_a_demo_that_is_ended_early_cleans_up(home, scratch):
    with subprocess.Popen([BIN / "catcron", "demo"], env=home.env, stdout=subprocess.PIPE) as demo:
        assert any(b"handled in the page" in line for line in demo.stdout)
        demo.send_signal(signal.SIGTERM)
    assert_nothing_is_left(home, scratch)


def test_with_no_browser_it_says_so_and_shows_both_modes_over_stdio(home, scratch, site):
    home.env |= {"ANTHROPIC_BASE_URL": site.url(""), "ANTHROPIC_API_KEY": "the-user's-own"}
    home.env["PATH"] = ""
    said = home.catcron("demo").stdout
    assert "No browser" in said
    assert site.visits == []
    assert said.count("handled over stdio") == 3
    assert_the_stand_in_used_a_tool(said)
    assert_nothing_is_left(home, scratch)
