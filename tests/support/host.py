"""A real `catcron-host` in a temporary home, driven with framing that shares no code with it."""

import contextlib
import errno
import itertools
import json
import os
import queue
import signal
import struct
import subprocess
import sys
import threading
import time
import uuid
from concurrent.futures import Future
from pathlib import Path

import psutil

from tests.support.abilities import WINDOWS

BIN = Path(sys.executable).parent
EXE = ".exe" if WINDOWS else ""
ROOT = Path(__file__).parents[2]
# Its commands refuse, so that no test reaches the real systemd or launchd.
NO_SERVICE_MANAGER = ROOT / "tests/support/no-service-manager"
PROTOCOL = 2
YEARLY = "0 0 1 1 *"
_homes = {}


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.number = error["code"]
        self.code = error["data"]["code"]


def until(probe, seconds=30, pause=0.02):
    """The first true value of `probe`. The limit only keeps a failure from hanging."""
    start = time.monotonic()
    while not (value := probe()):
        waited = time.monotonic() - start
        assert waited < seconds, "what the test waited for never happened"
        # Probing takes CPU from what is awaited, so a long wait probes less often.
        time.sleep(pause and max(pause, min(waited / 10, 0.2)))
    return value


def userscript(name, *header, body=""):
    lines = "".join(f"// {line}\n" for line in (f"@name {name}", *header))
    return f"// ==UserScript==\n{lines}// ==/UserScript==\n{body}"


def ctrl_c(process):
    """Windows would send it to the whole console, tests and all, so there the process is ended."""
    process.send_signal(signal.SIGTERM if WINDOWS else signal.SIGINT)


def family(process):
    """Its ids. On Windows a program is a launcher, whose descendant is the real Python."""
    children = psutil.Process(process.pid).children(recursive=True) if WINDOWS else []
    return [process.pid, *(child.pid for child in children)]


def variables_of_home(path):
    """The least environment that makes `path` the user's home."""
    if not WINDOWS:
        return {"HOME": str(path)}
    return {
        **{name: os.environ[name] for name in ("SYSTEMROOT", "TEMP")},
        **dict.fromkeys(("HOME", "USERPROFILE"), str(path)),
        "LOCALAPPDATA": str(path / "AppData/Local"),
        "CATCRON_REGISTRY": rf"Software\catcron-test-{uuid.uuid4()}",
    }


def forget_registry(variables):
    if WINDOWS:
        delete_key(variables["CATCRON_REGISTRY"])


def delete_key(path):
    """With all that is below it."""
    import winreg

    user = winreg.HKEY_CURRENT_USER
    with contextlib.suppress(FileNotFoundError):
        with winreg.OpenKey(user, path) as key:
            while winreg.QueryInfoKey(key)[0]:
                delete_key(rf"{path}\{winreg.EnumKey(key, 0)}")
        winreg.DeleteKey(user, path)


def _home_of(process):
    if process in _homes:
        return _homes[process]
    variables = process.environ()
    # Reading it is slow under wine. Elsewhere it changes between a fork and its exec.
    if WINDOWS and variables:
        _homes[process] = variables.get("USERPROFILE")
    return variables.get("USERPROFILE" if WINDOWS else "HOME")


class Home:
    """A user's machine: a HOME, an environment, and every process started with it."""

    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self.state = self.path / "state"
        self.least_env = variables_of_home(self.path)
        self.env = {
            **self.least_env,
            "PATH": os.pathsep.join([str(BIN), str(NO_SERVICE_MANAGER), os.environ["PATH"]]),
            "CATCRON_HOME": str(self.state),
            "LANG": "C.UTF-8",
            "TZ": "UTC",
            # No test may reach the real keyring.
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        }
        self.hosts = []

    def host(self, *arguments):
        self.hosts.append(Host(self.env, *arguments))
        return self.hosts[-1]

    def catcron(self, *arguments, check=True, **options):
        command = [BIN / "catcron", *map(str, arguments)]
        done = subprocess.run(command, env=self.env, capture_output=True, text=True, **options)
        assert not check or done.returncode == 0, done.stderr
        return done

    def processes(self, containing=""):
        found = []
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                is_ours = _home_of(process) == str(self.path)
                if is_ours and containing in " ".join(process.cmdline()):
                    found.append(process)
        return found

    def close(self):
        # Again, because a host that is still starting may leave an engine behind.
        while processes := self.processes():
            for process in processes:
                with contextlib.suppress(psutil.Error):
                    process.kill()
            time.sleep(0.01)
        for host in self.hosts:
            host.close()
        forget_registry(self.least_env)


@contextlib.contextmanager
def _broken_pipes():
    """Windows reports one as an invalid argument."""
    try:
        yield
    except OSError as error:
        if error.errno == errno.EINVAL:
            raise BrokenPipeError("the host has exited") from None
        raise


class Host:
    def __init__(self, env, *arguments):
        self.process = subprocess.Popen(
            [BIN / "catcron-host", *arguments],
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.largest_frame = 0
        self.last_arrival = None
        # Everything from the host that is not the answer to one of our requests.
        self.inbox = queue.Queue()
        self._ids = itertools.count(1)
        self._answers = {}
        self._ended = False
        self._writing = threading.Lock()
        self._held = None
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def write(self, data):
        if self._held is not None:
            return self._held.append(data)
        with self._writing, _broken_pipes():
            self.process.stdin.write(data)
            return self.process.stdin.flush()

    @contextlib.contextmanager
    def in_one_write(self):
        held = self._held = []
        yield
        self._held = None
        self.write(b"".join(held))

    def send(self, message):
        payload = message if isinstance(message, bytes) else json.dumps(message).encode()
        self.write(struct.pack("=I", len(payload)) + payload)

    def begin(self, method, /, **params):
        request_id = next(self._ids)
        answer = self._answers[request_id] = Future()
        if self._ended:
            raise ConnectionError("the host has exited")
        self.send({"jsonrpc": "2.0", "id": request_id, "method": method, "params": params})
        return answer

    def call(self, method, /, **params):
        return self.begin(method, **params).result(60)

    def expect(self, method=None):
        """The next message with this method, or with none the next stray error."""
        while (message := self.inbox.get(timeout=30)).get("method") != method:
            pass
        return message

    def reply(self, request, result=None):
        self.send({"jsonrpc": "2.0", "id": request["id"], "result": result})

    def fail(self, request, message, code=None):
        error = {"code": -32000, "message": message, "data": {"code": code}}
        self.send({"jsonrpc": "2.0", "id": request["id"], "error": error})

    def attach(self, browser="chromium"):
        """As the extension does. Gives the injections of the scripts that are to run."""
        self.call("browser.attach", browser=browser, protocol=PROTOCOL)
        return self.take_scripts()[0]

    def take_scripts(self):
        """The next round's injections, and the ids to keep. Other messages stay in the inbox."""
        injections, others = [], []
        while (message := self.inbox.get(timeout=30)).get("method") != "scripts.keep":
            if message.get("method") == "scripts.put":
                injections.append(message["params"]["injection"])
                self.reply(message)
            else:
                others.append(message)
        with self.inbox.mutex:
            self.inbox.queue.extendleft(reversed(others))
        return injections, message["params"]["ids"]

    def create(self, name="task", **options):
        return self.call(
            "task.create", **{"name": name, "crontab": YEARLY, "mode": "event"} | options
        )

    def runs(self, task):
        return self.call("task.listRuns", id=task["id"], limit=500)

    def run(self, task):
        """Run a task now, and return that run once it has ended."""
        earlier = {run["id"] for run in self.runs(task)[:1]}
        self.call("task.runNow", id=task["id"])
        return until(
            lambda: (run := self.runs(task)[0])["id"] not in earlier and "endtime" in run and run,
            seconds=90,
        )

    def install(self, name, *header, body=""):
        installed = self.call("script.install", source=userscript(name, *header, body=body))
        return Page(self, installed, "page")

    def close(self):
        with contextlib.suppress(BrokenPipeError), _broken_pipes():
            self.process.stdin.close()
        status = self.process.wait(60)
        self._reader.join()
        self.process.stdout.close()
        return status

    def _read(self):
        pieces = []
        while len(header := self.process.stdout.read(4)) == 4:
            (length,) = struct.unpack("=I", header)
            self.largest_frame = max(self.largest_frame, length)
            if len(payload := self.process.stdout.read(length)) < length:
                break
            message = json.loads(payload)
            if message.get("method") == "chunk":
                pieces.append(message["params"]["data"])
                if not message["params"]["last"]:
                    continue
                message, pieces = json.loads("".join(pieces)), []
            self.last_arrival = time.time()
            self._route(message)
        self._ended = True
        while self._answers:
            self._answers.popitem()[1].set_exception(ConnectionError("the host has exited"))

    def _route(self, message):
        answer = "method" not in message and self._answers.pop(message["id"], None)
        if not answer:
            self.inbox.put(message)
        elif "error" in message:
            answer.set_exception(Refused(message["error"]))
        else:
            answer.set_result(message["result"])


class Page:
    """An installed script in one page, calling as the shim would for it."""

    def __init__(self, host, script, context):
        self.host, self.script, self.context = host, script, context

    def begin(self, method, /, **params):
        wrapped = {"token": self.script["token"], "context": self.context, "params": params}
        return self.host.begin("script.call", method=method, **wrapped)

    call = Host.call
    create = Host.create

    def log(self, message):
        """As `GM_log` does."""
        line = {"time": 0, "level": "info", "message": message, "fromGmLog": True}
        return self.begin("script.writeLog", lines=[line])

    def elsewhere(self, context, host=None):
        return Page(host or self.host, self.script, context)
