"""MiniWoB++ tasks with one fixed problem each; run this module to check their solvers."""

import functools
import json
import queue
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from tests.benchmarks.jobs.common import chromium, page_at
from tests.benchmarks.jobs.hand import Hand
from tests.benchmarks.jobs.solvers import SOLVERS
from tests.benchmarks.real_apps.common import CACHE, port_of

PACKAGE = "miniwob==1.1.0"
NAMES = (
    "choose-date choose-list click-button click-button-sequence click-checkboxes"
    " click-checkboxes-large click-collapsible click-collapsible-2 click-dialog click-dialog-2"
    " click-link click-menu click-option click-scroll-list click-tab click-tab-2 click-test-2"
    " click-widget email-inbox-delete email-inbox-forward email-inbox-important email-inbox-reply"
    " enter-password enter-text enter-text-dynamic focus-text-2 login-user multi-layouts"
    " multi-orderings navigate-tree read-table search-engine simple-arithmetic social-media"
    " use-autocomplete use-spinner"
)
TASKS = {name: SOLVERS[name] for name in NAMES.split()}
HELD_OUT = frozenset(list(TASKS)[2::3])
# Where the first seed's problem needs a held key or is solved from the start.
SEEDS = {"choose-list": 2, "click-checkboxes": 2, "click-scroll-list": 2, "click-tab": 4}
START = """<script>
addEventListener("load", () => {
  const end = core.endEpisode;
  core.endEpisode = (...outcome) => {
    const running = core.EP_TIMER !== null;
    end(...outcome);
    if (running) navigator.sendBeacon("/reward", String(WOB_RAW_REWARD_GLOBAL));
  };
  Math.seedrandom(SEED);
  core.EPISODE_MAX_TIME = 600000;
  core.startEpisodeReal();
});
</script>"""


def pages():
    folder = CACHE / PACKAGE.replace("==", "-")
    if not (folder / "complete").exists():
        install = ["pip", "install", "--python", sys.executable, "--no-deps", "--target", folder]
        subprocess.run([sys.executable, "-m", "uv", "--quiet", *install, PACKAGE], check=True)
        (folder / "complete").touch()
    return folder / "miniwob" / "html"


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        seeds = parse_qs(urlsplit(self.path).query).get("seed")
        if not seeds:
            super().do_GET()
            return
        page = Path(self.translate_path(self.path)).read_bytes()
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        # Last in the page, so that it runs after the task's own `onload`.
        self.wfile.write(page + START.replace("SEED", json.dumps(str(int(seeds[0])))).encode())

    def do_POST(self):
        self.server.rewards.put(float(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        pass


class Wob(ThreadingHTTPServer):
    def __init__(self):
        handler = functools.partial(Handler, directory=pages())
        super().__init__(("127.0.0.1", port_of("miniwob")), handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.rewards = queue.SimpleQueue()

    def url_of(self, name, seed=None):
        seed = SEEDS.get(name, 1) if seed is None else seed
        return f"{self.url}/miniwob/{name}.html?seed={seed}"

    def take_reward(self, timeout):
        """The first reward since the last call, or None. Later ones are dropped."""
        reward = None
        with suppress(queue.Empty):
            reward = self.rewards.get(timeout=timeout)
            while True:
                self.rewards.get_nowait()
        return reward


@contextmanager
def serve():
    with Wob() as wob:
        threading.Thread(target=wob.serve_forever, daemon=True).start()
        try:
            yield wob
        finally:
            wob.shutdown()


def is_solved(browser, wob, name):
    with page_at(browser, wob.url_of(name)) as page:
        problem = page.inner_text("#wrap")
        page.reload()
        if page.inner_text("#wrap") != problem:
            return False
        TASKS[name](Hand(page))
        return wob.take_reward(3) == 1


def check(names):
    with serve() as wob, chromium() as browser:
        failed = [name for name in names if not is_solved(browser, wob, name)]
    print(f"{len(names) - len(failed)} of {len(names)} solvers earn a reward of 1", *failed)
    return not failed


if __name__ == "__main__":
    sys.exit(not check(sys.argv[1:] or list(TASKS)))
