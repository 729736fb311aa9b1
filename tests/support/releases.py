"""Opening a copy of the data that an earlier release stored, from `tests/fixtures`.

The engine's clock is set from the time at which the data was made, so today's date plays no part.
"""

import contextlib
import json
import shutil
import sqlite3
import subprocess
import sys

import msgspec

from catcron.models.messages_format import write_message
from catcron.protocol.messages import Message
from tests.support.host import ROOT, Page

# The page that both releases last read for their task “Price”.
SHOP = (
    "<!doctype html><title>Shop</title><div id=price><h2>Sencha</h2><p>980 <b>円</b>"
    "<ul><li>In stock<li><a href=/more>More</a></ul></div>"
)
_ENGINE = """
import sys
from catcron.engine.server import run_engine
from catcron.system.lock import take_lock
from catcron.tasks.clock import Clock

shift = int(sys.argv[1]) - Clock().now()

class Shifted(Clock):
    def now(self):
        return super().now() + shift

lock = take_lock()
print(flush=True)
run_engine(persistent=True, clock=Shifted())
"""


class Release:
    def __init__(self, name):
        self.folder = ROOT / "tests/fixtures" / name
        self.export = self.folder / "export.json"
        self.answers = json.loads((self.folder / "answers.json").read_text("utf-8"))
        self.tasks = {task["name"]: task for task in self.answers["tasks"]}

    def moved(self, text, site):
        """The test's site takes the place of each server that the data names."""
        for server in self.answers.keys() & {"site", "localModel"}:
            text = text.replace(
                self.answers[server].removeprefix("http://"), f"127.0.0.1:{site.port}"
            )
        return text

    def answers_at(self, site):
        return json.loads(self.moved(json.dumps(self.answers), site))

    def copy_to(self, home, site):
        shutil.copytree(self.folder / "state", home.state)
        settings = home.state / "settings.toml"
        settings.write_text(self.moved(settings.read_text("utf-8"), site), "utf-8")
        with contextlib.closing(sqlite3.connect(home.state / "catcron.db")) as sql, sql:
            sql.create_function("moved", 1, lambda text: self.moved(text, site))
            sql.execute("UPDATE tasks SET task = moved(task)")
            sql.execute("UPDATE runs SET run = moved(run)")

    @contextlib.contextmanager
    def opened(self, home, site, days=0):
        """A host of an engine that has opened the data, this many days after it was made."""
        if not home.state.exists():
            self.copy_to(home, site)
        stored = fingerprints(home)
        now = self.answers["madeAt"] + 1000 + round(days * 86_400_000)
        command = [sys.executable, "-c", _ENGINE, str(now)]
        with subprocess.Popen(command, env=home.env, stdout=subprocess.PIPE) as engine:
            try:
                engine.stdout.readline()
                host = home.host()
                assert host.call("hello")["persistent"]
                assert fingerprints(home) == stored
                yield host
            finally:
                engine.kill()

    def page(self, host, script_name):
        return Page(host, {"token": self.answers["tokens"][script_name]}, "page")


def fingerprints(home):
    with contextlib.closing(sqlite3.connect(home.state / "catcron.db")) as sql:
        return dict(sql.execute("SELECT id, fingerprint FROM tasks"))


def run_with_transcript(host, run_id):
    """With its messages in the Messages API's format too, as those releases gave them."""
    found = host.call("run.get", id=run_id)
    transcript = map(write_message, msgspec.convert(found["messages"], list[Message]))
    return found | {"transcript": list(transcript)}


def like(found, then):
    """`found`, without the fields that results have gained since."""
    if isinstance(found, dict) and isinstance(then, dict):
        return {key: like(found[key], then[key]) for key in then if key in found}
    if isinstance(found, list) and isinstance(then, list) and len(found) == len(then):
        return [like(*pair) for pair in zip(found, then, strict=True)]
    return found
