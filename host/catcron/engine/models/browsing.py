"""What a task may do in the user's browser, and the answers to its model's requests there."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from catcron.engine.browser.browsers import Browsers
from catcron.engine.browser.tab import Tab
from catcron.engine.workers.pool import Answers
from catcron.protocol.browser.tabs import ShownHtml
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.turns import PageAction, PageRequest
from catcron.protocol.reasons import Why
from catcron.protocol.scripts import Script
from catcron.protocol.tasks import Task
from catcron.scripts import grants
from catcron.tasks.scope import Scope


@dataclass
class Browsing:
    find_script: Callable[[str | None], Script | None]
    browsers: Browsers

    def lacks_browser(self, task: Task) -> bool:
        """A script's grant alone does not count, since its task may never open a page."""
        needs_one = bool(task.browser_hosts or (task.browser_acts and self.hosts(task)))
        return needs_one and not self.browsers.any_open()

    def hosts(self, task: Task) -> list[str]:
        if task.script_id is None:
            return task.browser_hosts or []
        return grants.browser_hosts(self.find_script(task.script_id))

    def watch_hosts(self, task: Task) -> list[str]:
        return grants.watch_hosts(self.find_script(task.script_id), task.watch)

    def reading(self, hosts: list[str]) -> Answers:
        """For a model that only reads, which has a new tab for each page."""

        async def read(request: PageRequest) -> ShownHtml:
            with closing(Tab(self.browsers.choose, hosts=hosts)) as tab:
                await tab.go_to(request.url)
                await tab.settle(request.selector or "body")
                return await tab.read(request.selector or "body")

        return {PageRequest: read}

    def answers(self, scope: Scope) -> Answers:
        task, hosts = scope.task, self.hosts(scope.task)
        if not task.browser_acts:
            return self.reading(hosts)
        self._permit(task)
        tab = scope.tab(
            lambda: Tab(
                self.browsers.choose,
                hosts=hosts,
                consent=partial(self._permit, task),
                run=scope.run,
            )
        )
        # Steps may have left it, and may go where the model may not.
        tab.hosts, tab.consent = hosts, partial(self._permit, task)
        return {PageRequest: partial(_read, tab), PageAction: partial(_act, tab)}

    def _permit(self, task: Task) -> None:
        if script := self.find_script(task.script_id):
            grants.check_may_act(script)
        if not self.hosts(task):
            raise Why.noConnectHosts.error(at="browserActs")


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
