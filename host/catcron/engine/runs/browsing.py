"""What a task's model may do in the user's browser, and the answers to its requests there."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial

from catcron.engine.browser.browsers import Browser
from catcron.engine.browser.tab import Tab
from catcron.engine.runs.pool import Answers
from catcron.protocol.browser import ShownHtml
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
        """For a model that only reads, which has a new tab for each page."""

        async def read(request: PageRequest) -> ShownHtml:
            with closing(Tab(self._choose_browser, hosts=hosts)) as tab:
                await tab.go_to(request.url)
                await tab.settle(request.selector or "body")
                return await tab.read_source(request.selector or "body")

        return {PageRequest: read}

    @contextmanager
    def answers(self, task: Task, run: Run) -> Iterator[Answers]:
        hosts = self.hosts(task)
        if not task.browser_acts:
            yield self.reading(hosts)
            return
        self._permit(task)
        tab = Tab(
            self._choose_browser,
            hosts=hosts,
            consent=partial(self._permit, task),
            note_acted=partial(setattr, run, "acted"),
        )
        with closing(tab):
            yield {PageRequest: partial(_read, tab), PageAction: partial(_act, tab)}

    def _permit(self, task: Task) -> None:
        if script := self._find_script(task.script_id):
            grants.check_may_act(script)
        if not self.hosts(task):
            raise CatcronError("forbidden", "browserActs: the script names no host in @connect")


async def _read(tab: Tab, request: PageRequest) -> ShownHtml:
    """With no address, it is the page that the tab shows."""
    if request.url:
        await tab.go_to(request.url)
    _require_page(tab)
    await tab.settle(request.selector or "body")
    return await tab.read(request.selector or "body", with_controls=True)


async def _act(tab: Tab, action: PageAction) -> str:
    """Returns the name of the control."""
    _require_page(tab)
    effects = await tab.act(action.reference, action.value, is_reference=True)
    await tab.follow(effects)
    return effects.control or action.reference


def _require_page(tab: Tab) -> None:
    if not tab.is_open:
        raise CatcronError("notFound", "no page is open: call browser_read with a url first")
