"""`catcron service install` beside an engine that the user started."""

import subprocess

import pytest

from tests.support.host import BIN


@pytest.mark.needs("linux")
def test_a_serve_started_by_hand_is_not_taken_for_the_service(home):
    (idle_manager := home.path / "systemctl").write_text("#!/bin/sh\n")
    idle_manager.chmod(0o700)
    home.env["PATH"] = str(home.path)
    command = [BIN / "catcron", "serve"]
    with subprocess.Popen(command, env=home.env, stderr=subprocess.PIPE, text=True) as serve:
        try:
            assert "Serving" in serve.stderr.readline()
            said = home.catcron("service", "install").stdout
        finally:
            serve.terminate()
    assert f"when your own `catcron serve` (pid {serve.pid}) ends" in said
