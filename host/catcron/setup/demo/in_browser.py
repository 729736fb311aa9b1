"""The demo in a real browser, with a profile of its own."""

import contextlib
import json
import os
import queue
import signal
import site
import subprocess
import sys
import time
from collections.abc import Generator, Iterator
from functools import partial
from pathlib import Path

from catcron.protocol.structs import decode
from catcron.protocol.tasks import Run, Trigger
from catcron.rpc.client import ask
from catcron.setup import extension, registration
from catcron.setup.browsers import known_browsers
from catcron.setup.demo import loopback
from catcron.setup.demo.library import Library
from catcron.setup.installation import SetupError

SCRIPT = Path(__file__).with_name("demo.user.js")
PATIENCE_SECONDS = 90
_EXIT_SECONDS = 5
_FLAGS = (
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-sync",
    "--disable-breakpad",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    # These two keep it away from the user's keyring.
    "--password-store=basic",
    "--use-mock-keychain",
)


def find_browser() -> str | None:
    commands = (browser.command() for browser in known_browsers() if browser.takes_unpacked)
    return next(filter(None, commands), None)


def has_display() -> bool:
    always = sys.platform in ("darwin", "win32")
    return always or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def page_runs(command: str, folder: Path) -> Generator[Trigger | Run, None, None]:
    """Each trigger that the page has handled, and the other runs, until the browser closes."""
    ask("script.install", {"source": SCRIPT.read_text("utf-8")})
    reports: queue.Queue[Trigger | Run] = queue.Queue()
    library = Library()
    with (
        _serve_page(reports, library) as url,
        registration.lent(folder / "profile"),
        _launch(command, folder, url) as browser,
    ):
        deadline: float | None = time.monotonic() + PATIENCE_SECONDS
        while browser.poll() is None:
            with contextlib.suppress(queue.Empty):
                yield (report := library.take_run() or reports.get(timeout=0.1))
                if isinstance(report, Run) and report.steps is None:
                    library.start_job(url)
                # In a window the user may wander off the page; headless, nothing should stop it.
                deadline = None if has_display() else deadline
            if deadline and time.monotonic() > deadline:
                raise SetupError(f"its page had not reported its runs after {PATIENCE_SECONDS} s")
        if deadline:
            said = (folder / "browser.log").read_text("utf-8", "replace").strip().split("\n")[-1]
            raise SetupError(f"it exited with status {browser.returncode}: {said or 'no message'}")


def _serve_page(
    reports: queue.Queue[Trigger | Run], library: Library
) -> contextlib.AbstractContextManager[str]:
    """The page's script reports each trigger that it handled, and the internal run."""
    page = Path(__file__).with_name("page.html").read_bytes()

    def hear(kind: type[Trigger | Run], body: bytes) -> bytes:
        reports.put(decode(body, kind))
        return b""

    routes = {"handled": partial(hear, Trigger), "answered": partial(hear, Run)}
    return loopback.serve(
        {"": lambda _: page, **routes, **library.routes()}, "text/html; charset=utf-8"
    )


@contextlib.contextmanager
def _launch(command: str, folder: Path, url: str) -> Iterator[subprocess.Popen[bytes]]:
    arguments = [
        command,
        f"--user-data-dir={_make_profile(folder / 'profile')}",
        f"--load-extension={extension.unpack('chromium')}",
        *_FLAGS,
        *([] if has_display() else ["--headless"]),
        # Its sandbox refuses to run as root.
        *(["--no-sandbox"] if sys.platform != "win32" and os.geteuid() == 0 else []),
        f"{Path(__file__).with_name('start.html').as_uri()}#{url}",
    ]
    with (folder / "browser.log").open("wb") as log:
        browser = subprocess.Popen(
            arguments,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=_environment(folder),
            start_new_session=True,
        )
    try:
        yield browser
    finally:
        _end(browser)


def _make_profile(profile: Path) -> Path:
    allowed = {extension.extension_id("chromium"): {"user_scripts_enabled": True}}
    (profile / "Default").mkdir(parents=True)
    preferences = json.dumps({"extensions": {"settings": allowed}})
    (profile / "Default" / "Preferences").write_text(preferences, "utf-8")
    return profile


def _environment(folder: Path) -> dict[str, str]:
    """A browser also writes caches, certificates and crash reports outside its profile."""
    ours = ("HOME", "TMPDIR", "TEMP", "TMP", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME")
    found_through_home = {
        "XAUTHORITY": str(Path.home() / ".Xauthority"),
        "PYTHONUSERBASE": site.getuserbase(),
    }
    return found_through_home | os.environ | dict.fromkeys(ours, str(folder))


def _end(browser: subprocess.Popen[bytes]) -> None:
    browser.terminate()
    with contextlib.suppress(subprocess.TimeoutExpired):
        browser.wait(_EXIT_SECONDS)
    # Its helpers and the host are in its process group. macOS refuses a group of only zombies.
    if sys.platform != "win32":
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(browser.pid, signal.SIGKILL)
    browser.wait()
