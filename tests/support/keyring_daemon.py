"""A real keyring: gnome-keyring on a D-Bus of its own, or Windows' Credential Manager."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from catcron.system.files import held
from tests.support.abilities import WINDOWS, WINE
from tests.support.host import delete_key, until

# With no service folders, the bus starts nothing by itself: no second daemon, and no prompt.
_BUS_CONFIG = """<busconfig><type>session</type><listen>unix:path={folder}/bus</listen>
<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
</policy></busconfig>"""
_COLLECTION = "/org/freedesktop/secrets/collection/login"


class GnomeKeyring:
    def __init__(self, home):
        if sys.platform == "darwin":
            pytest.skip("a temporary home has no keychain, and the user's own is left alone")
        for program in ("dbus-daemon", "dbus-send", "gnome-keyring-daemon"):
            if not shutil.which(program):
                give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
                give_up(f"{program} is missing: install gnome-keyring and dbus")
        # A socket's path must be short.
        self._folder = tempfile.TemporaryDirectory()
        self._env = home.env
        self._env |= {
            "XDG_RUNTIME_DIR": self._folder.name,
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self._folder.name}/bus",
        }
        del self._env["PYTHON_KEYRING_BACKEND"]
        config = home.path / "bus.conf"
        config.write_text(_BUS_CONFIG.format(folder=self._folder.name))
        self._bus = self._start("dbus-daemon", "--nofork", f"--config-file={config}")
        until(lambda: os.path.exists(f"{self._folder.name}/bus"))
        self._daemon = self._start(
            "gnome-keyring-daemon",
            "--foreground",
            "--unlock",
            "--components=secrets",
            stdin=subprocess.PIPE,
        )
        with self._daemon.stdin as prompt:
            prompt.write(b"password")
        until(lambda: _COLLECTION in self._ask("ReadAlias", "string:default"))

    def lock(self):
        assert _COLLECTION in self._ask("Lock", f"array:objpath:{_COLLECTION}")

    def freeze(self):
        psutil.Process(self._daemon.pid).suspend()

    def end(self):
        self._daemon.kill()
        self._daemon.wait()

    def close(self):
        self.end()
        self._bus.kill()
        self._bus.wait()
        self._folder.cleanup()

    def _start(self, *command, stdin=subprocess.DEVNULL):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(command, env=self._env, stdin=stdin, **quiet)

    def _ask(self, method, argument):
        command = ["dbus-send", "--session", "--print-reply", "--dest=org.freedesktop.secrets"]
        command += ["/org/freedesktop/secrets", f"org.freedesktop.Secret.Service.{method}"]
        done = subprocess.run([*command, argument], env=self._env, capture_output=True, text=True)
        return done.stdout


class CredentialManager:
    """An account has only one, so tests take turns, and only where the account is a throwaway."""

    def __init__(self, home):
        if not WINE and os.environ.get("CI") != "true":
            pytest.skip("the user's own Credential Manager is left alone")
        self._turn = contextlib.ExitStack()
        self._turn.enter_context(held(Path(tempfile.gettempdir(), "catcron-test-keyring")))
        del home.env["PYTHON_KEYRING_BACKEND"]

    def newest_entry(self):
        from win32ctypes.pywin32 import win32cred

        return win32cred.CredRead("catcron", win32cred.CRED_TYPE_GENERIC)

    def lock(self):
        pytest.skip("the Credential Manager cannot be locked, frozen or ended")

    freeze = end = lock

    def close(self):
        from win32ctypes.pywin32 import pywintypes, win32cred

        with self._turn, contextlib.suppress(pywintypes.error):  # There is no entry at all.
            if WINE:  # Which cannot list them.
                return delete_key(r"Software\Wine\Credential Manager")
            for entry in win32cred.CredEnumerate():
                if entry["TargetName"].endswith("catcron"):
                    win32cred.CredDelete(entry["TargetName"], entry["Type"])
        return None


KeyringDaemon = CredentialManager if WINDOWS else GnomeKeyring
