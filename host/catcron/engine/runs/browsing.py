"""What a task's model may do in the user's browser, and the answers to its requests there."""

import functools
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from catcron.engine.browser.browsers import Browser
from catcron.engine.browser.page_reader import read_in_browser
from catcron.engine.browser.run_tab import RunTab
from catcron.engine.runs.pool import Answers
from catcron.protocol.errors import CatcronError
from catcron.protocol.scripts import Script
from catcron.protocol.tasks import Run, Task
from catcron.protocol.work import PageAction, PageRequest
from catcron.scripts import grants


class Browsing:
    def __init__(
        self,
        find_script: Callable[[str | None], Script | None],
        choose_browser: Callable[[], Browser],
    ) -> None:
        self._find_script = find_script
        self._choose_browser = choose_browser

    def hosts(self, task: Task) -> list[str]:
        if task.script_id is None:
            return task.browser_hosts or []
        return grants.browser_hosts(self._find_script(task.script_id))

    def reading(self, hosts: list[str]) -> Answers:
        return {
            PageRequest: lambda request: read_in_browser(self._choose_browser(), request, hosts)
        }

    @contextmanager
    def answers(self, task: Task, run: Run) -> Iterator[Answers]:
        """For one run. A task that only reads has a new tab for each page."""
        hosts = self.hosts(task)
        if not task.browser_acts:
            yield self.reading(hosts)
            return
        self._permit(task)
        permit = functools.partial(self._permit, task)
        with closing(RunTab(self._choose_browser, hosts, permit, run)) as tab:
            yield {PageRequest: tab.read, PageAction: tab.act}

    def _permit(self, task: Task) -> None:
        if script := self._find_script(task.script_id):
            grants.check_may_act(script)
        if not self.hosts(task):
            raise CatcronError("forbidden", "browserActs: the script names no host in @connect")
