"""What a task may do in the user's browser, and the answers to its model's requests there."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from catcron.engine.browser.browsers import Browsers
from catcron.engine.browser.tab import Tab
from catcron.engine.models.trail import Trail
from catcron.engine.workers.pool import Answers
from catcron.protocol.browser.tabs import ShownHtml
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.turns import NOT_MADE, Acted, PageAction, PageFile, PageRequest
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

    def reading(self, hosts: list[str], hide: Callable[[str], str] = str) -> Answers:
        """For a model that only reads, which has a new tab for each page."""

        async def read(request: PageRequest) -> ShownHtml | str:
            with closing(Tab(self.browsers.choose, hosts=hosts, hide=hide)) as tab:
                return await _read(tab, None, request)

        files = Tab(self.browsers.choose, hosts=hosts)
        return {PageRequest: read, PageFile: lambda file: files.read_file(file.url)}

    def answers(self, scope: Scope, trail: Trail) -> Answers:
        task, hosts = scope.task, self.hosts(scope.task)
        if not task.browser_acts:
            return self.reading(hosts, scope.hide_typed)
        self._permit(task)
        tab = scope.tab(lambda: Tab(self.browsers.choose, hosts=hosts))
        # Steps may have left it, with their own hosts and their own copy of the run.
        tab.hosts, tab.consent = hosts, partial(self._permit, task)
        tab.run, tab.hide = scope.run, scope.hide_typed
        in_tab: Answers = {
            PageRequest: partial(_read, tab, trail),
            PageAction: partial(_act, tab, trail),
        }
        return {**self.reading(hosts, scope.hide_typed), **in_tab}

    def _permit(self, task: Task) -> None:
        if script := self.find_script(task.script_id):
            grants.check_may_act(script)
        if not self.hosts(task):
            raise Why.noConnectHosts.error(at="browserActs")


async def _read(tab: Tab, trail: Trail | None, request: PageRequest) -> ShownHtml | str:
    """A model that acts has a trail. With no address, it reads the page that the tab shows."""
    if (request.url or not trail) and await tab.go_to_page_or_file(request.url):
        return request.url
    if trail and request.url:
        trail.opened(request.url)
    _require_page(tab)
    load = await tab.settle(request.selector or "body")
    if load.file_url and request.url:
        return load.file_url
    return await tab.read(request.selector or "body", with_controls=bool(trail))


async def _act(tab: Tab, trail: Trail, wanted: PageAction) -> Acted:
    _require_page(tab)
    earlier = (await tab.calm(0)).file_url
    before = await trail.copy_page(tab, wanted.reference)
    try:
        effects = await tab.act_on_control(wanted.reference, wanted.action)
    except CatcronError as error:
        if error.code not in NOT_MADE:
            await trail.acted(tab, wanted, before, None)
        raise
    acted = Acted(effects.control or wanted.reference, effects.file_url)
    try:
        await tab.follow(effects)
    except CatcronError as error:
        if error.code != "conflict":  # It is a file that the browser does not show.
            raise
    finally:
        await trail.acted(tab, wanted, before, effects)
    if (file_url := (await tab.calm(0)).file_url) != earlier:
        acted.file_url = acted.file_url or file_url
    return acted


def _require_page(tab: Tab) -> None:
    if not tab.is_open:
        raise CatcronError(
            "notFound", 'no page is open yet: call browser_read with the address as "url"'
        )
