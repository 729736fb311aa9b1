"""Linux Chromium, with the demo's script, against the Windows host under wine."""

import contextlib
import itertools
import os
import shlex
import subprocess
import tempfile
from pathlib import Path

import pytest

from catcron.protocol.tasks import Trigger
from catcron.setup import registration
from catcron.setup.demo import in_browser
from tests.support.host import ROOT

WINE = ROOT / "tests/wine.sh"


@pytest.mark.skipif("CATCRON_WINE" not in os.environ, reason="run by tests/run.sh --windows")
def test_a_page_handles_the_triggers_of_a_windows_engine(tmp_path, monkeypatch):
    def windows(*arguments):
        command = [WINE, "catcron", *arguments]
        return subprocess.check_output(command, stdin=subprocess.DEVNULL, text=True)

    def install(method, params):
        windows("script", "add", "--yes", f"Z:{in_browser.SCRIPT}")

    host = tmp_path / "catcron-host"
    host.write_text(f'#!/bin/sh\nexec {shlex.quote(str(WINE))} catcron-host "$@"\n')
    host.chmod(0o755)
    monkeypatch.setattr(registration, "executable", lambda _: host)
    monkeypatch.setattr(in_browser, "ask", install)
    monkeypatch.setenv("CATCRON_HOME", str(tmp_path / "state"))
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)

    # Short, because Chromium puts a socket in it.
    with tempfile.TemporaryDirectory() as folder:
        try:
            runs = in_browser.page_runs(in_browser.find_browser(), Path(folder))
            with contextlib.closing(runs):
                handled = (run for run in runs if isinstance(run, Trigger))
                triggers = list(itertools.islice(handled, 3))
            assert len({trigger.scheduled_at for trigger in triggers}) == 3
            assert "Z:" in windows("call", "engine.status")
        finally:
            windows("stop")
