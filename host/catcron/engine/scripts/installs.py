"""Installing and removing a script, for userscripts and skills alike."""

from dataclasses import dataclass

from catcron.engine.browser.contexts import Contexts
from catcron.engine.browser.script_feed import ScriptFeeds
from catcron.engine.files.folders import Folders
from catcron.engine.scripts.config_reader import ConfigReader
from catcron.engine.workers.pool import Workers
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.scripts import Download
from catcron.protocol.reasons import Why
from catcron.protocol.scripts import (
    Header,
    InstalledScript,
    Script,
)
from catcron.protocol.structs import Eventually
from catcron.rpc.slices import Sliced, to_its_end
from catcron.scripts.grants import DOM
from catcron.scripts.installer import Installer
from catcron.scripts.registry import Registry, script_id
from catcron.store.scripts import Code

DOWNLOAD_SECONDS = 60


@dataclass
class Installs:
    registry: Registry
    installer: Installer
    workers: Workers
    feeds: ScriptFeeds
    reader: ConfigReader
    contexts: Contexts
    folders: Folders

    def add(
        self, header: Header, source: str, origin: str | None, edited: bool = False
    ) -> Sliced[Eventually[InstalledScript]]:
        """Install a source that is tidy, and whose header has been read."""
        registry, installer = self.registry, self.installer
        installed = registry.find(script_id(header))
        known = registry.libraries(installed) if installed else {}
        # Only a hash promises that the text at an address is what it was.
        pinned = {
            url: known[url] for url in header.downloads if url in known and url.partition("#")[2]
        }
        wanted = [url for url in header.downloads if url not in pinned]

        def store(downloaded: dict[str, str]) -> Sliced[Script]:
            code = yield from installer.stage(Code(source, pinned | downloaded))
            before = registry.find(script_id(header))
            with registry.changing():
                script = installer.install(header, code, origin, edited)
                # The confirmation said what a newly asked grant can do. An update gains nothing.
                if DOM in header.grants and not (before and DOM in before.grants):
                    registry.let_act(script.id, True)
            self.feeds.send()
            yield from installer.drop_old_code()
            return script

        async def download() -> dict[str, str]:
            try:
                return await self.workers.run(Download(wanted), DOWNLOAD_SECONDS)
            except CatcronError as error:
                if error.code not in ("network", "timeout") or not known.keys() >= set(wanted):
                    raise
                header.warn(Why.requiresKept(error))
                return {url: known[url] for url in wanted}

        async def finish(stored: Script | None) -> InstalledScript:
            stored = stored or await to_its_end(store(await download()))
            script = await self.reader.complete(stored.id)
            return InstalledScript.of(script, token=registry.token(script))

        # At once where possible, so that a request pipelined behind this one finds the script.
        script = None if wanted else (yield from store({}))
        if script is None or script.config is None:
            return finish(script)
        return InstalledScript.of(script, token=registry.token(script))

    def remove(self, script: Script) -> Sliced[Eventually[bool]]:
        async def remove_files() -> bool:
            await self.folders.remove(script.id)
            return True

        yield from self.installer.remove(script)
        # Its old pages must not hear from a later script that takes the same name.
        self.contexts.close_script(script.id)
        self.feeds.send()
        yield from self.installer.drop_old_code()
        return remove_files()
