"""The types of the truth, and what installs, starts and shows an app."""

import functools
import hashlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "catcron-benchmarks"
SITES = Path(__file__).parent / "sites"
KINDS = ("value", "part", "control")
SAME = object()


@dataclass(frozen=True)
class Thing:
    """What a person points at. Each selector matches exactly one visible element."""

    name: str
    kind: str
    old: str
    new: str | None  # None if the new screen no longer shows it.
    row: str | None = None  # On the new side, the whole record to which it belongs.


@dataclass(frozen=True)
class Screen:
    name: str
    path: str
    things: list[Thing]
    new_path: str | None = None

    def path_on(self, side):
        return self.new_path if side == "new" and self.new_path else self.path


@dataclass(frozen=True)
class Pair:
    """`with visit(side, browser) as show` runs one side; `show(screen)` returns its page."""

    name: str
    versions: tuple[str, str]
    held_out: bool
    screens: list[Screen]
    visit: Callable


def _thing(kind, name, old, new=SAME, row=None):
    return Thing(name, kind, old, old if new is SAME else new, row)


value, part, control = (functools.partial(_thing, kind) for kind in KINDS)


def within(label, old_row, new_row, *things):
    """The things of one record, given by selectors relative to it ("" is the record itself)."""

    def join(row, inner):
        if row is None or inner is None:
            return None
        return f"{row} >> {inner}" if inner else row

    return [
        Thing(f"{label}: {t.name}", t.kind, join(old_row, t.old), new, new and new_row)
        for t in things
        for new in [join(new_row, t.new)]
    ]


def from_pypi(*packages):
    """The Python of a cached environment that has these packages."""
    digest = hashlib.sha256(repr((packages, sys.version_info[:2])).encode()).hexdigest()[:8]
    prefix = CACHE / f"{packages[0].replace('==', '-')}-{digest}"
    if not (prefix / "complete").exists():
        shutil.rmtree(prefix, ignore_errors=True)
        uv = [sys.executable, "-m", "uv", "--quiet"]
        subprocess.run([*uv, "venv", "--python", sys.executable, prefix], check=True)
        subprocess.run([*uv, "pip", "install", "--python", prefix, *packages], check=True)
        (prefix / "complete").touch()
    return prefix / "bin" / "python"


@functools.cache
def port_of(_name):
    """One free port for each name, so that both sides have the same addresses."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running(command, folder, port):
    log = Path(folder, "log")
    with log.open("w") as output:
        process = subprocess.Popen(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + 300
        while not _is_listening(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("The app did not start")
            time.sleep(0.1)
        yield
    except Exception as error:
        error.add_note(f"The app's log ends:\n{log.read_text()[-3000:]}")
        raise
    finally:
        process.kill()
        process.wait()


@contextmanager
def showing(side, browser, port, sign_in=None):
    context = browser.new_context(
        base_url=f"http://127.0.0.1:{port}",
        viewport={"width": 1280, "height": 900},
        locale="en-US",
        timezone_id="UTC",
        reduced_motion="reduce",
    )
    try:
        context.route(lambda url: urlsplit(url).hostname != "127.0.0.1", lambda r: r.abort())
        page = context.new_page()
        if sign_in:
            sign_in(page)

        def show(screen):
            # A fresh load even of the same address, since the caller may have changed the page.
            page.goto("about:blank")
            response = page.goto(screen.path_on(side), wait_until="networkidle")
            if not response.ok:
                raise RuntimeError(f"{response.url} answered {response.status}")
            return page

        yield show
    finally:
        context.close()


def django_visit(site, packages, sign_in):
    """The `visit` of a Django project in sites/, given the packages of each side."""

    @contextmanager
    def visit(side, browser):
        python = from_pypi(*packages[side])
        port = port_of(site)
        command = [python, "-B", SITES / site, side, str(port)]
        with (
            tempfile.TemporaryDirectory() as folder,
            running(command, folder, port),
            showing(side, browser, port, sign_in) as show,
        ):
            yield show

    return visit


def sign_in_as_admin(page):
    page.goto("/admin/login/?next=/admin/")
    page.fill("[name=username]", "admin")
    page.fill("[name=password]", "benchmark")
    page.press("[name=password]", "Enter")
    page.wait_for_url(lambda url: "login" not in url)
