"""Installing and managing userscripts."""

import asyncio
import shutil

import msgspec

from catcron import paths
from catcron.engine.call import ById, Call, Nothing
from catcron.engine.workers import run_job
from catcron.protocol.errors import CatcronError
from catcron.protocol.messages import Params, decode
from catcron.protocol.scripts import Header, Script
from catcron.protocol.tasks import Url
from catcron.scripts.header import read_header, tidy_source
from catcron.scripts.registry import script_id
from catcron.scripts.review import Review, review
from catcron.store.scripts import Code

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


async def review_script(call: Call, params: Candidate) -> Review:
    """With no source, it is downloaded from the origin."""
    source = params.source
    if source is None:
        if params.origin is None:
            raise CatcronError("invalidParams", "source: give it, or an origin to download it from")
        source = (await _download([params.origin]))[params.origin]
    header = read_header(source)
    return review(source, params.origin, header, call.engine.registry.find(script_id(header)))


def install(call: Call, params: Install) -> object:
    header = read_header(params.source)
    installed = call.engine.registry.find(script_id(header))
    known = call.engine.store.scripts.code(installed.id).libraries if installed else {}
    libraries = {url: known[url] for url in header.requires if url in known}
    missing = [url for url in header.requires if url not in known]

    async def after_downloads() -> object:
        return _store(call, params, header, libraries | await _download(missing))

    # At once where possible, so that a request pipelined behind this one finds the script.
    return after_downloads() if missing else _store(call, params, header, libraries)


def list_all(call: Call, params: Nothing) -> list[dict[str, object]]:
    store = call.engine.store
    return [
        _fields(
            script, tasks=store.tasks.count(script.id), errors=store.scripts.problems(script.id)
        )
        for script in call.engine.registry.all()
    ]


def set_enabled(call: Call, params: Switch) -> None:
    call.engine.registry.set_enabled(call.engine.registry.require(params.id), params.enabled)
    call.engine.browsers.send_scripts()


def remove(call: Call, params: ById) -> object:
    script = call.engine.registry.find(params.id)
    if script is None:
        return False
    call.engine.registry.remove(script)
    # Its old pages must not hear from a later script that takes the same name.
    for session in call.engine.sessions:
        session.close_script(script.id)
    call.engine.browsers.send_scripts()
    return _remove_files(call, script)


def report(call: Call, params: Report) -> None:
    if not call.caller.is_outdated:
        call.engine.registry.report(call.own_script, params.message, call.engine.clock.now())


async def _remove_files(call: Call, script: Script) -> bool:
    """Behind the script's last writes, or a later script of the same name would inherit those."""
    folder = paths.workspace_folder(script.id)
    deletion = call.engine.file_thread.submit(shutil.rmtree, folder, ignore_errors=True)
    await asyncio.shield(asyncio.wrap_future(deletion))
    return True


def _store(call: Call, params: Install, header: Header, libraries: dict[str, str]) -> object:
    code = Code(tidy_source(params.source), libraries)
    script = call.engine.registry.install(header, code, params.origin)
    call.engine.browsers.send_scripts()
    return _fields(script, token=call.engine.registry.token(script))


def _fields(script: Script, **more: object) -> dict[str, object]:
    fields: dict[str, object] = msgspec.to_builtins(script)
    del fields["sites"]
    return {name: value for name, value in (fields | more).items() if value is not None}


async def _download(urls: list[str]) -> dict[str, str]:
    return decode(await run_job("download", urls, DOWNLOAD_SECONDS), dict[str, str])
