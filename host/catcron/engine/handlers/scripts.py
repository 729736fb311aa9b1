"""Installing and managing userscripts."""

from collections.abc import Coroutine
from typing import Any

from catcron.engine.browser.browsers import Browsers
from catcron.engine.browser.contexts import Contexts
from catcron.engine.connection import Connection
from catcron.engine.dispatch import Dispatcher, ScriptCall
from catcron.engine.folders import Folders
from catcron.engine.runs.pool import Workers
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs import Download
from catcron.protocol.scripts import InstalledScript, ListedScript, Script
from catcron.protocol.structs import ById, Params
from catcron.protocol.tasks import Url
from catcron.scripts.header import read_header, tidy_source
from catcron.scripts.registry import Registry, script_id
from catcron.scripts.review import Review, review
from catcron.store.scripts import Code, ScriptTable
from catcron.store.tasks import TaskTable
from catcron.tasks.catalog import Caller

DOWNLOAD_SECONDS = 60


class Install(Params):
    source: str
    origin: Url | None = None


class Candidate(Params):
    source: str | None = None
    origin: Url | None = None


class Switch(ById):
    enabled: bool


class Report(Params):
    message: str


async def review_script(params: Candidate, registry: Registry, workers: Workers) -> Review:
    """With no source, it is downloaded from the origin."""
    source = params.source
    if source is None:
        if params.origin is None:
            raise CatcronError("invalidParams", "source: give it, or an origin to download it from")
        source = (await workers.run(Download([params.origin]), DOWNLOAD_SECONDS))[params.origin]
    header = read_header(source)
    return review(source, params.origin, header, registry.find(script_id(header)))


def install(
    params: Install, registry: Registry, workers: Workers, browsers: Browsers
) -> InstalledScript | Coroutine[Any, Any, InstalledScript]:
    header = read_header(params.source)
    installed = registry.find(script_id(header))
    known = registry.code(installed).libraries if installed else {}
    libraries = {url: known[url] for url in header.requires if url in known}
    missing = [url for url in header.requires if url not in known]

    def store(downloaded: dict[str, str]) -> InstalledScript:
        code = Code(tidy_source(params.source), libraries | downloaded)
        script = registry.install(header, code, params.origin)
        browsers.send_scripts()
        return InstalledScript.of(script, token=registry.token(script))

    async def after_downloads() -> InstalledScript:
        return store(await workers.run(Download(missing), DOWNLOAD_SECONDS))

    # At once where possible, so that a request pipelined behind this one finds the script.
    return after_downloads() if missing else store({})


def list_all(registry: Registry, tasks: TaskTable, table: ScriptTable) -> list[ListedScript]:
    return [
        ListedScript.of(script, tasks=tasks.count(script.id), errors=table.problems(script.id))
        for script in registry.all()
    ]


def set_enabled(params: Switch, registry: Registry, browsers: Browsers) -> None:
    registry.set_enabled(registry.require(params.id), params.enabled)
    browsers.send_scripts()


def remove(
    params: ById, registry: Registry, contexts: Contexts, browsers: Browsers, folders: Folders
) -> bool | Coroutine[Any, Any, bool]:
    script = registry.find(params.id)
    if script is None:
        return False
    registry.remove(script)
    # Its old pages must not hear from a later script that takes the same name.
    contexts.close_script(script.id)
    browsers.send_scripts()

    async def remove_files() -> bool:
        await folders.remove(script.id)
        return True

    return remove_files()


def call(params: ScriptCall, connection: Connection, dispatcher: Dispatcher) -> Any:
    return dispatcher.call_as_script(connection, params)


def report(params: Report, caller: Caller, script: Script, registry: Registry) -> None:
    if not caller.is_outdated:
        registry.report(script, params.message)
