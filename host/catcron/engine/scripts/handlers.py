"""Installing and managing userscripts."""

import asyncio
from typing import Annotated

from msgspec import Meta

from catcron.engine.browser.script_feed import ScriptFeeds
from catcron.engine.scripts.config_reader import ConfigReader
from catcron.engine.scripts.installs import DOWNLOAD_SECONDS, Installs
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
from catcron.protocol.structs import ById, Eventually, Params
from catcron.protocol.tasks import Label, Url
from catcron.rpc.slices import Sliced, to_its_end
from catcron.scripts.header import between_passes, is_quick_to_read, read_header, tidy_source
from catcron.scripts.installer import Installer
from catcron.scripts.reach import MAX_ALLOWED_HOSTS, Reach
from catcron.scripts.registry import Registry
from catcron.scripts.review import Review, review
from catcron.scripts.tool_access import ToolAccess
from catcron.scripts.values import Values, sharers
from catcron.store.script_notes import NoteTable
from catcron.store.scripts import ScriptTable
from catcron.store.settings import SettingsFile
from catcron.store.tasks import TaskTable
from catcron.tasks.callers import Caller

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
    params: Install, workers: Workers, installs: Installs
) -> Sliced[Eventually[InstalledScript]]:
    def store(header: Header) -> Sliced[Eventually[InstalledScript]]:
        _refuse_skill_namespace(header)
        return installs.add(header, params.source, params.origin, params.edited)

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


def list_all(
    registry: Registry,
    tasks: TaskTable,
    table: ScriptTable,
    notes: NoteTable,
    reach: Reach,
    values: Values,
) -> list[ListedScript]:
    scripts = [script for script in registry.all() if not script.stands_for_skill]
    return [
        ListedScript.of(
            script,
            tasks=tasks.count(script.id),
            errors=table.problems(script.id),
            more_warnings=[*notes.warnings(script.id), *values.lost_choices(script)],
            allowed=script.allowed,
            refused_hosts=reach.refused(script),
            withheld=script.withheld,
            has_config=script.config != [],
            has_earlier_source=script.earlier_code is not None,
            shares_with=[other.name for other in sharers(script, script.id, scripts)],
            newer_version=next(iter(notes.names(script.id, "update")), None),
        )
        for script in scripts
    ]


def earlier_source(params: ById, registry: Registry, table: ScriptTable) -> str:
    text = table.earlier_source(registry.require(params.id))
    if text is None:
        raise CatcronError("notFound", "id: no update has replaced edits to this script")
    return text


def allow(
    params: Allowance, registry: Registry, reach: Reach, access: ToolAccess, feeds: ScriptFeeds
) -> Allowed:
    allowed = _set_allowed(params, True, registry, reach, access)
    feeds.send()
    return allowed


def disallow(params: Allowance, registry: Registry, reach: Reach, access: ToolAccess) -> Allowed:
    return _set_allowed(params, False, registry, reach, access)


def _set_allowed(
    params: Allowance, is_allowed: bool, registry: Registry, reach: Reach, access: ToolAccess
) -> Allowed:
    set_hosts = reach.allow if is_allowed else reach.disallow
    set_tools = access.allow if is_allowed else access.disallow
    with registry.changing():
        set_hosts(registry.require(params.id), params.hosts)
        set_tools(params.id, "mcp", params.mcp)
        set_tools(params.id, "skills", params.skills)
        if params.acts:
            registry.let_act(params.id, is_allowed)
    return registry.require(params.id).allowed


def set_enabled(
    params: Switch, registry: Registry, installer: Installer, feeds: ScriptFeeds
) -> None:
    installer.set_enabled(registry.require(params.id), params.enabled)
    feeds.send()


def remove(params: ById, registry: Registry, installs: Installs) -> Sliced[Eventually[bool]]:
    if (script := registry.find(params.id)) is None:
        return False
    return (yield from installs.remove(script))


def report(params: ErrorReport, caller: Caller, script: Script, registry: Registry) -> None:
    # A skill script's error is the result of its call.
    if not caller.is_outdated and not script.stands_for_skill:
        registry.report(script, params.message, notify=not params.in_run)


def warn(params: Report, caller: Caller, script: Script, registry: Registry) -> None:
    if not caller.is_outdated:
        registry.warn(script, params.message)
