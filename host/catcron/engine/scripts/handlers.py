"""Installing and managing userscripts."""

import asyncio
from collections.abc import Coroutine
from typing import Annotated, Any

from msgspec import Meta

from catcron.engine.browser.contexts import Contexts
from catcron.engine.browser.script_feed import ScriptFeeds
from catcron.engine.files.folders import Folders
from catcron.engine.scripts.config_reader import ConfigReader
from catcron.engine.workers.pool import Workers
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.scripts import Download, FetchLink, ReadHeader
from catcron.protocol.reasons import Why
from catcron.protocol.scripts import (
    SKILL_NAMESPACE,
    Allowed,
    Header,
    InstalledScript,
    ListedScript,
    Script,
)
from catcron.protocol.structs import ById, Params
from catcron.protocol.tasks import Label, Url
from catcron.rpc.slices import Sliced, to_its_end
from catcron.scripts.grants import DOM
from catcron.scripts.header import between_passes, is_quick_to_read, read_header, tidy_source
from catcron.scripts.installer import Installer
from catcron.scripts.reach import MAX_ALLOWED_HOSTS, Reach
from catcron.scripts.registry import Registry, script_id
from catcron.scripts.review import Review, review
from catcron.scripts.tool_access import ToolAccess
from catcron.scripts.values import sharers
from catcron.store.script_notes import NoteTable
from catcron.store.scripts import Code, ScriptTable
from catcron.store.settings import SettingsFile
from catcron.store.tasks import TaskTable
from catcron.tasks.callers import Caller

DOWNLOAD_SECONDS = 60
READ_SECONDS = 30

Names = Annotated[list[Label], Meta(max_length=100)]


class Install(Params):
    source: str
    origin: Url | None = None
    # The user wrote this text in the dashboard, so it is kept when an update replaces it.
    edited: bool = False


class Candidate(Params):
    source: str | None = None
    origin: Url | None = None
    id: str | None = None
    # The installed script that this is meant to update.
    replaces: str | None = None
    # The origin is a link that `script.isOurs` has accepted, and not one that the user typed.
    linked: bool = False


class Link(Params):
    url: Url
    # The browser has itself just been given the file at this very address.
    loaded: bool = False


class Allowance(ById):
    """The parts of a script's `Allowed` to give, or to take back."""

    hosts: Annotated[list[Url], Meta(max_length=MAX_ALLOWED_HOSTS)] = []
    mcp: Names = []
    skills: Names = []
    acts: bool = False


class Switch(ById):
    enabled: bool


class Report(Params):
    message: str


class ErrorReport(Report):
    # It has failed a run, whose task decides whether the user is notified.
    in_run: bool = False


async def review_script(
    params: Candidate,
    registry: Registry,
    workers: Workers,
    reader: ConfigReader,
    settings: SettingsFile,
) -> Review:
    """With no source, it is the installed script's, or is downloaded from the origin."""
    source, origin = params.source, params.origin
    if params.id is not None:
        installed = registry.require(params.id)
        source, origin = registry.code(installed).source, installed.origin
    if source is None:
        if origin is None:
            raise CatcronError("invalidParams", "source: give it, or an origin to download it from")
        if not params.linked:
            source = (await workers.run(Download([origin]), DOWNLOAD_SECONDS))[origin]
        elif not (source := await _follow(Link(origin, loaded=True), workers, settings)):
            raise Why.linkNotOurs.error()
    if is_quick_to_read(source):
        header = read_header(source)
    else:
        header = await workers.run(ReadHeader(source), READ_SECONDS)
    await asyncio.sleep(0)
    _refuse_skill_namespace(header)
    header.warn(*(await reader.read(tidy_source(source))).warnings)
    await asyncio.sleep(0)
    return review(source, origin, header, registry.all(), params.replaces)


async def is_ours(params: Link, workers: Workers, settings: SettingsFile) -> bool:
    """Whether to offer the script behind a link, or leave it to the user's other manager."""
    return await _follow(params, workers, settings) is not None


async def _follow(link: Link, workers: Workers, settings: SettingsFile) -> str | None:
    job = FetchLink(link.url, link.loaded, settings.current().allow_private_hosts)
    return await workers.run(job, DOWNLOAD_SECONDS)


def install(
    params: Install,
    registry: Registry,
    workers: Workers,
    installer: Installer,
    feeds: ScriptFeeds,
    reader: ConfigReader,
) -> Sliced[InstalledScript | Coroutine[Any, Any, InstalledScript]]:
    def store(header: Header) -> Sliced[InstalledScript | Coroutine[Any, Any, InstalledScript]]:
        _refuse_skill_namespace(header)
        return store_read(header, params, registry, workers, installer, feeds, reader)

    async def with_long_header() -> InstalledScript:
        return await to_its_end(store(await workers.run(ReadHeader(params.source), READ_SECONDS)))

    yield from between_passes(params.source)
    params.source = tidy_source(params.source)
    yield from between_passes(params.source)
    if not is_quick_to_read(params.source):
        return with_long_header()
    return (yield from store(read_header(params.source)))


def _refuse_skill_namespace(header: Header) -> None:
    if header.namespace == SKILL_NAMESPACE:
        raise CatcronError("invalidScript", f"@namespace {SKILL_NAMESPACE} is kept for skills")


def store_read(
    header: Header,
    params: Install,
    registry: Registry,
    workers: Workers,
    installer: Installer,
    feeds: ScriptFeeds,
    reader: ConfigReader,
) -> Sliced[InstalledScript | Coroutine[Any, Any, InstalledScript]]:
    """Install a source that is tidy, and whose header has been read."""
    installed = registry.find(script_id(header))
    known = registry.libraries(installed) if installed else {}
    # Only a hash promises that the text at an address is what it was.
    pinned = {url: known[url] for url in header.requires if url in known and url.partition("#")[2]}
    wanted = [url for url in header.requires if url not in pinned]

    def store(downloaded: dict[str, str]) -> Sliced[Script]:
        code = yield from installer.stage(Code(params.source, pinned | downloaded))
        before = registry.find(script_id(header))
        with registry.changing():
            script = installer.install(header, code, params.origin, params.edited)
            # The confirmation has said what a newly asked grant can do. An update gains nothing.
            if DOM in header.grants and not (before and DOM in before.grants):
                registry.let_act(script.id, True)
        feeds.send()
        yield from installer.drop_old_code()
        return script

    async def download() -> dict[str, str]:
        try:
            return await workers.run(Download(wanted), DOWNLOAD_SECONDS)
        except CatcronError as error:
            if error.code not in ("network", "timeout") or not known.keys() >= set(wanted):
                raise
            header.warn(Why.requiresKept(error))
            return {url: known[url] for url in wanted}

    async def finish(stored: Script | None) -> InstalledScript:
        stored = stored or await to_its_end(store(await download()))
        script = await reader.complete(stored.id)
        return InstalledScript.of(script, token=registry.token(script))

    # At once where possible, so that a request pipelined behind this one finds the script.
    script = None if wanted else (yield from store({}))
    if script is None or script.config is None:
        return finish(script)
    return InstalledScript.of(script, token=registry.token(script))


def list_all(
    registry: Registry, tasks: TaskTable, table: ScriptTable, notes: NoteTable, reach: Reach
) -> list[ListedScript]:
    scripts = [script for script in registry.all() if not script.stands_for_skill]
    return [
        ListedScript.of(
            script,
            tasks=tasks.count(script.id),
            errors=table.problems(script.id),
            more_warnings=notes.warnings(script.id),
            allowed=script.allowed,
            refused_hosts=reach.refused(script),
            withheld=script.withheld,
            has_config=script.config != [],
            has_earlier_source=script.earlier_code is not None,
            shares_with=[other.name for other in sharers(script, script.id, scripts)],
        )
        for script in scripts
    ]


def earlier_source(params: ById, registry: Registry, table: ScriptTable) -> str:
    text = table.earlier_source(registry.require(params.id))
    if text is None:
        raise CatcronError("notFound", "id: no update has replaced edits to this script")
    return text


def allow(params: Allowance, registry: Registry, reach: Reach, access: ToolAccess) -> Allowed:
    with registry.changing():
        reach.allow(registry.require(params.id), params.hosts)
        access.allow(params.id, "mcp", params.mcp)
        access.allow(params.id, "skills", params.skills)
        if params.acts:
            registry.let_act(params.id, True)
    return registry.require(params.id).allowed


def disallow(params: Allowance, registry: Registry, reach: Reach, access: ToolAccess) -> Allowed:
    with registry.changing():
        reach.disallow(registry.require(params.id), params.hosts)
        access.disallow(params.id, "mcp", params.mcp)
        access.disallow(params.id, "skills", params.skills)
        if params.acts:
            registry.let_act(params.id, False)
    return registry.require(params.id).allowed


def set_enabled(
    params: Switch, registry: Registry, installer: Installer, feeds: ScriptFeeds
) -> None:
    installer.set_enabled(registry.require(params.id), params.enabled)
    feeds.send()


def remove(
    params: ById,
    registry: Registry,
    contexts: Contexts,
    installer: Installer,
    feeds: ScriptFeeds,
    folders: Folders,
) -> Sliced[bool | Coroutine[Any, Any, bool]]:
    script = registry.find(params.id)
    if script is None:
        return False
    yield from installer.remove(script)
    # Its old pages must not hear from a later script that takes the same name.
    contexts.close_script(script.id)
    feeds.send()
    yield from installer.drop_old_code()

    async def remove_files() -> bool:
        await folders.remove(script.id)
        return True

    return remove_files()


def report(params: ErrorReport, caller: Caller, script: Script, registry: Registry) -> None:
    # A skill script's error is the result of its call.
    if not caller.is_outdated and not script.stands_for_skill:
        registry.report(script, params.message, notify=not params.in_run)


def warn(params: Report, caller: Caller, script: Script, registry: Registry) -> None:
    if not caller.is_outdated:
        registry.warn(script, params.message)
