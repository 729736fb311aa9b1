"""A small library site for the demo, and the job that renews a loan there."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial

from catcron.protocol.structs import convert
from catcron.protocol.tasks import Run
from catcron.rpc.client import ask

_PAGE = """<!doctype html><meta charset=utf-8><meta name=color-scheme content="light dark">
<title>Your loans</title><body style="font: 1rem/1.6 system-ui"><h1>Your loans</h1>
<table cellpadding=6><tr><th>Item<th>Due<th>{rows}</table><p role=status>{said}"""
_ROW = """<tr><td>{name}<td>{due}
<td><form method=post action=loans-{name}><button>Renew</button></form>"""


class Library:
    def __init__(self) -> None:
        self._due = dict.fromkeys(["Ladder", "Kettle", "Tent"], date.today())
        self._task_id: str | None = None

    def routes(self) -> dict[str, Callable[[bytes], bytes]]:
        renewals = {f"loans-{name}": partial(self._renew, name) for name in self._due}
        return {"loans": lambda _: self._page(""), **renewals}

    def start_job(self, root: str) -> None:
        steps = [
            {"do": "open", "url": f"{root}loans"},
            {"do": "click", "target": {"name": "Renew", "within": "Kettle"}},
            {"do": "expect", "text": "Kettle is renewed"},
            {"do": "read", "target": {"name": "Due", "within": "Kettle"}, "name": "due"},
        ]
        task = {"name": "Renew the kettle", "crontab": "@daily", "mode": "notice", "steps": steps}
        self._task_id = ask("task.create", task)["id"]
        ask("task.runNow", {"id": self._task_id})

    def take_run(self) -> Run | None:
        """The job's run, once it has ended, and only once."""
        runs = ask("task.listRuns", {"id": self._task_id}) if self._task_id else []
        if not runs or "endtime" not in runs[0]:
            return None
        self._task_id = None
        return convert(runs[0], Run)

    def _renew(self, name: str, body: bytes) -> bytes:
        self._due[name] += timedelta(weeks=3)
        return self._page(f"{name} is renewed.")

    def _page(self, said: str) -> bytes:
        rows = "".join(_ROW.format(name=name, due=due) for name, due in self._due.items())
        return _PAGE.format(rows=rows, said=said).encode()
