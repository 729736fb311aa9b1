"""Jobs, the apps they are done on, and a running site that judges them."""

import shutil
import sqlite3
import tempfile
from collections.abc import Callable
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from tests.benchmarks.jobs.data import Data
from tests.benchmarks.jobs.writes import differences, verdict
from tests.benchmarks.real_apps.common import SITES, from_pypi, port_of, running

BROWSER_FLAGS = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
VIEWPORT = {"width": 1280, "height": 900}


@dataclass(frozen=True, eq=False)
class Job:
    name: str
    path: str
    do: Callable
    variants: dict
    writes: list
    do_new: Callable  # The same job on the new side, for checking the truth.
    held_out: bool = False


@dataclass(frozen=True)
class App:
    name: str
    versions: tuple[str, str]
    held_out: bool
    jobs: list[Job]
    serve: Callable


@dataclass
class Jobs:
    """Collects jobs, each a decorated `do(hand, new)` that is named after its function."""

    held_out: bool = False
    all: list[Job] = field(default_factory=list)

    def __call__(self, path, *writes, variants=None):
        def add(do):
            name = do.__name__.replace("_", "-")
            old, new = (lambda hand: do(hand, False)), (lambda hand: do(hand, True))
            self.all.append(Job(name, path, old, variants or {}, [*writes], new, self.held_out))
            return do

        return add


class Site:
    def __init__(self, url, data, seed, ignored):
        self.url, self.data, self._seed, self._ignored = url, data, seed, ignored
        data.db.backup(seed)
        self._start = self._seeded = data.snapshot(ignored)

    def reset(self):
        self._seed.backup(self.data.db)
        self._start = self._seeded

    def vary(self, job, key):
        job.variants[key](self.data)
        self._start = self.data.snapshot(self._ignored)

    def written(self):
        return list(differences(self._start, self.data.snapshot(self._ignored)))

    def judge(self, job):
        return verdict(job.writes, self.written())


def django_app(name, source, site_file, jobs, ignored=""):
    """`source` is the app's module in real_apps; `ignored` matches its tables of logs."""

    @contextmanager
    def serve(side):
        python, port = from_pypi(*source.PACKAGES[side]), port_of(site_file)
        command = [python, "-B", Path(__file__).with_name("served.py"), side, str(port)]
        with (
            tempfile.TemporaryDirectory() as folder,
            running([*command, SITES / site_file], folder, port),
            closing((data := Data(Path(folder, "db"))).db),
            closing(sqlite3.connect(":memory:", check_same_thread=False)) as seed,
        ):
            yield Site(f"http://127.0.0.1:{port}", data, seed, ignored)

    return App(name, source.PAIR.versions, jobs.held_out, jobs.all, serve)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        with closing(playwright.chromium.launch(executable_path=path, args=BROWSER_FLAGS)) as it:
            yield it


@contextmanager
def page_at(browser, url):
    with closing(browser.new_context(viewport=VIEWPORT, locale="en-US")) as context:
        page = context.new_page()
        page.goto(url)
        page.set_default_timeout(10_000)
        yield page
