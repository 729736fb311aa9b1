"""What Windows does in its own way: the pipe, the registry, the login service and the vault."""

import contextlib
import ctypes
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from catcron.setup import registration, windows_registry
from catcron.system import link
from tests.support.host import BIN, Refused, until
from tests.support.keyring_daemon import KeyringDaemon
from tests.support.login_service import service_file

if sys.platform == "win32":
    import _winapi
    import msvcrt
    from multiprocessing.connection import PipeListener

    from catcron.system.windows import api
    from catcron.system.windows.handshake import SIZE, Address

pytestmark = pytest.mark.needs("windows")

HELLO = b'{"jsonrpc": "2.0", "id": 1, "method": "hello"}'
FRAME = len(HELLO).to_bytes(4, sys.byteorder) + HELLO
RUN_KEY = r"Microsoft\Windows\CurrentVersion\Run"


@pytest.fixture(autouse=True)
def _see_the_same_home(home, monkeypatch):
    for name in ("CATCRON_HOME", "CATCRON_REGISTRY"):
        monkeypatch.setenv(name, home.env[name])


def host_key(maker):
    return windows_registry.read(rf"{maker}\NativeMessagingHosts\catcron.host")


def access_list(pipe):
    """Who is named in it."""
    security, text = ctypes.WinDLL("advapi32"), ctypes.c_wchar_p()
    handle = ctypes.c_void_p(msvcrt.get_osfhandle(pipe.fileno()))
    descriptor = ctypes.create_string_buffer(4096)
    size = ctypes.byref(ctypes.c_uint32())
    assert security.GetKernelObjectSecurity(handle, 4, descriptor, len(descriptor), size)
    assert security.ConvertSecurityDescriptorToStringSecurityDescriptorW(
        descriptor, 1, 4, ctypes.byref(text), None
    )
    return re.findall(r";([\w-]+)\)", text.value)


def test_the_pipe_admits_one_user_and_serves_nobody_who_lacks_the_secret(home, host):
    host.call("hello")
    address = Address((home.state / "engine.sock").read_bytes())
    with open(address.pipe, "r+b", 0) as pipe:
        user, system = access_list(pipe)
        assert (user.startswith(("S-1-5-21-", "LA")), system) == (True, "SY")
        pipe.write(ours := os.urandom(SIZE))
        pipe.write(Address().proof(b"client", ours + pipe.read(2 * SIZE)[:SIZE]))
        assert link.read(pipe.fileno(), 100) == b""
    assert host.call("hello")


def test_a_client_tells_nothing_to_a_pipe_that_is_not_its_engine_s(home):
    address = Address()
    home.state.mkdir()
    (home.state / "engine.sock").write_bytes(address.record)
    with contextlib.closing(PipeListener(address.pipe)) as other, ThreadPoolExecutor() as pool:
        connecting = pool.submit(link.connect)
        with other.accept() as line:
            line.recv_bytes()
            line.send_bytes(os.urandom(2 * SIZE))
            assert connecting.result(30) is None
            with pytest.raises(EOFError):
                line.recv_bytes()


def test_the_engine_outlives_the_job_in_which_a_browser_keeps_its_host(home):
    kill_on_close, may_leave = 0x2000, 0x800
    job, limits = api.CreateJobObject(None, None), api.JobLimits(flags=kill_on_close | may_leave)
    api.SetInformationJobObject(job, 9, ctypes.byref(limits), ctypes.sizeof(limits))
    first = home.host()
    api.AssignProcessToJobObject(job, int(first.process._handle))
    pid = first.call("hello")["pid"]
    second = home.host()
    second.call("hello")

    _winapi.CloseHandle(job)

    first.process.wait(30)
    assert second.call("hello")["pid"] == pid


def test_each_browser_s_key_leads_to_a_host_that_answers_as_chrome_starts_it(home):
    for folder in ("Microsoft/Edge", "Vivaldi", "Mozilla"):
        (home.path / "AppData/Local" / folder).mkdir(parents=True)
    home.env["PATH"] = ""
    home.catcron("install", "--no-service")

    makers = (r"Microsoft\Edge", r"Google\Chrome", "Mozilla")
    edge, chrome, firefox = (json.loads(Path(host_key(maker)).read_bytes()) for maker in makers)
    assert (edge, host_key("Chromium")) == (chrome, None)
    assert firefox["allowed_extensions"] == ["catcron@catcron.invalid"]
    command = f'""{edge["path"]}" {edge["allowed_origins"][0]} --parent-window=0"'
    line = f"{os.environ['COMSPEC']} /d /s /c {command}"
    done = subprocess.run(line, env=home.env, input=FRAME, capture_output=True)
    assert json.loads(done.stdout[4:])["result"]["protocol"] == 2

    windows_registry.delete(r"Mozilla\NativeMessagingHosts\catcron.host")
    findings = json.loads(home.catcron("doctor", "--json", check=False).stdout)
    (failure,) = [found for found in findings if found["status"] == "failure"]
    assert failure["message"].endswith(r"Mozilla\NativeMessagingHosts\catcron.host is missing")

    home.catcron("uninstall")
    assert list(map(host_key, makers)) == [None] * 3


def test_the_demo_gives_the_registry_back(tmp_path):
    windows_registry.write(r"Chromium\NativeMessagingHosts\catcron.host", r"C:\real.json")
    with registration.lent(tmp_path):
        assert Path(host_key("Chromium")).is_file()
    assert (host_key("Chromium"), host_key(r"Microsoft\Edge")) == (r"C:\real.json", None)


def test_the_service_starts_at_login_comes_back_after_a_crash_and_can_be_removed(home):
    def serving():
        until((home.state / "engine.sock").exists, seconds=90)
        return until(lambda: (hello := home.host().call("hello"))["persistent"] and hello["pid"])

    home.catcron("service", "install")
    home.catcron("stop")
    until(lambda: not home.processes())

    login = subprocess.Popen(windows_registry.read(RUN_KEY, "catcron"), env=home.least_env)
    crashed = psutil.Process(serving())
    crashed.kill()
    until(lambda: home.catcron("service", "status", check=False).returncode == 0, seconds=90)

    home.catcron("service", "uninstall")
    assert login.wait(30) == 0
    assert (windows_registry.read(RUN_KEY, "catcron"), service_file(home).exists()) == (None, False)


def test_a_key_stays_on_this_machine_and_one_too_long_is_refused_in_words(home):
    with contextlib.closing(KeyringDaemon(home)) as vault:
        host = home.host()
        host.call("key.set", key="sk-secret")
        assert vault.newest_entry()["Persist"] == 2  # CRED_PERSIST_LOCAL_MACHINE
        with pytest.raises(Refused, match="1,280 characters"):
            host.call("key.set", key="k" * 1281)


def test_pipes_carry_utf8_and_a_star_is_not_a_file_name(home):
    params = {"name": "名 é", "crontab": "* * * * *", "mode": "event"}
    home.catcron("call", "task.create", json.dumps(params, ensure_ascii=False))
    command = [BIN / "catcron", "task", "show", "無 *"]
    (home.path / "無 x").touch()
    assert "名 é" in home.catcron("task", "list").stdout
    done = subprocess.run(command, env=home.env, cwd=home.path, capture_output=True)
    assert "“無 *”".encode() in done.stderr
